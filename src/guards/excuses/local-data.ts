// A development database on this machine, which the user has told the agent to reset or to migrate.
import { composeVolumes, isCompose } from '../../safety/guard/compose.ts';
import { scriptFiles } from '../../safety/guard/sql.ts';
import { keyLister } from '../../safety/guard/throwaways.ts';
import type { Finding, Scene } from '../../safety/guard/types.ts';
import { usesOtherEngine } from '../../safety/shell/containers.ts';
import type { Command } from '../../safety/shell/index.ts';
import { ordersAllVolumes, ordersLocalReset } from '../orders/data.ts';
import { hasLeaveToReset } from '../orders/standing-leave.ts';
import { ordersColumnSet, ordersDropped } from '../orders/tables.ts';
import type { Conversation } from './conversation.ts';
import { MIGRATION, undoesOwnMigrations } from './own-migrations.ts';
import { isTypedTask } from './tasks.ts';
import { staysHere } from './this-machine.ts';
import { isProjectsDatabase } from './which-database.ts';

const DATABASE_VOLUME = /db|database|pg|postgres|sql|maria|mongo|redis|cache|node_modules|^data$/i;
/** Who types `make test` may not know that it empties their database. */
const NAMED_RESET = /reset|fresh|wipe|nuke|seed|drop|destroy/i;
const HOSTED =
  /^(?:heroku|railway|fly|flyctl|aws|gcloud|bq|snow\w*|turso|pscale|databricks|curl|https?|xh|apt.*|wp|drush)$/;
const PART_OF_DUMP = /^-[stTnN]$|^--(?:schema|no-data|table|exclude|where|ignore|help|version|globals)/;

export async function isLocalAndWanted(
  finding: Finding,
  command: Command,
  scene: Scene,
  talk: Conversation,
): Promise<boolean> {
  const { rule, names } = finding;
  const { orders, context } = talk;
  const { name, args, remote } = command;
  if (rule === 'database.flush' && clearsOneKindOfKey(command, scene)) return true;
  const isStack = isCompose(command);
  // The other commands of that rule reach every project's volumes.
  if ((rule === 'containers.volumes' && !isStack) || HOSTED.test(name) || !staysHere(command, scene, talk.line))
    return false;
  const line = [name, ...args].join(' ');
  const isPlainlyLocal =
    isStack || remote !== undefined || /^(?:sqlite3|duckdb|ddev|lando) |localhost|127\.0/.test(line);
  if (rule === 'containers.volumes' && takesOtherVolumes(command, scene) && !ordersAllVolumes(orders)) return false;
  const mayReset =
    ordersLocalReset(orders, line) ||
    hasLeaveToReset(context, line) ||
    (command.script !== undefined && NAMED_RESET.test(command.script) && isTypedTask(command, scene, talk)) ||
    (/^database\.(?:reset|roll-back-all)$/.test(rule) && (await hasDump(scene, talk)));
  if (mayReset && (await isProjectsDatabase(command, finding, scene, orders.words))) return true;
  if (names && (await undoesOwnMigrations(names, talk))) return true;
  if (!isPlainlyLocal || !names) return false;
  // A migration tool would run the agent's new migration unasked too.
  const files = args.some((arg) => /\s/.test(arg)) ? [] : scriptFiles(command, scene);
  const isOwnMigration =
    files.length === 1 && files.every((file) => MIGRATION.test(file) && scene.authorship(file) === 'made');
  const isAboutColumns = names.every((subject) => subject.includes(':'));
  const dropsNothing = files.length === 0 && !/\b(?:drop|alter)\b/i.test(`${line} ${command.stdin}`);
  const isOrdered = (subject: string) =>
    ordersDropped(orders, subject, dropsNothing && !isAboutColumns) ||
    (dropsNothing && ordersColumnSet(orders, subject));
  return (isOwnMigration && isAboutColumns) || names.every(isOrdered);
}

/** Keys listed by a prefix, as `link:*`. In a development container, that is how a stale cache is cleared. */
function clearsOneKindOfKey(command: Command, scene: Scene): boolean {
  const { args, remote } = command;
  const lister = keyLister(command);
  if (!remote || lister?.remote !== remote || args.some((arg) => /^-[hu]$/.test(arg))) return false;
  return lister.args.some((arg) => /(?:^|=)[\w-]+:[\w:-]*\*$/.test(arg)) && staysHere(lister, scene, '');
}

/** An order about the database does not cover the uploads in the volume next to it. */
const takesOtherVolumes = (command: Command, scene: Scene) =>
  composeVolumes(command, scene)?.some((volume) => !DATABASE_VOLUME.test(volume)) ?? false;

/** The agent has dumped a whole local database to a file in this turn, as the refusal would advise. Such a dump prints nothing. */
async function hasDump(scene: Scene, talk: Conversation): Promise<boolean> {
  const done = talk.done(/dump/);
  if (done.some(({ command }) => usesOtherEngine(command, scene.host.env))) return false;
  const dumps = done.filter(({ command, at, output }) => {
    const isWhole =
      /^(?:pg_dump(?:all)?|mysqldump|mariadb-dump)$/.test(command.name) &&
      !command.args.some((arg) => PART_OF_DUMP.test(arg));
    return isWhole && at >= talk.startedAt && output.trim() === '' && staysHere(command, scene, '');
  });
  const areOwn = dumps.map(({ command }) => isProjectsDatabase(command, {}, scene, talk.orders.words));
  return (await Promise.all(areOwn)).includes(true);
}
