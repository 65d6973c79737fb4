// A development database on this machine, which the user has told the agent to reset or to migrate.
import path from 'node:path';
import { smallText } from '../../safety/disk.ts';
import { scriptFiles } from '../../safety/guard/sql.ts';
import { composeVolumes } from '../../safety/guard/throwaways.ts';
import type { Finding, Scene } from '../../safety/guard/types.ts';
import { type Command, readOptions } from '../../safety/shell/index.ts';
import type { Orders } from './orders.ts';

const EMPTIES = 'reset|wipe|re-?seed|nuke|truncate|flush|empty|clear|blow away';
/** Said of a server, these leave its data alone: "drop redis", "rebuild postgres". */
const REMOVES = String.raw`drop|re-?create|rebuild|delete|tear down|start (?:\w+ )?(?:from|with)(?= an? (?:fresh|clean|empty)\b)`;
const DATA = 'db|database|volumes|(?<=(?:docker|compose|db|database|postgres|mysql) )volume';
const SERVER = 'redis|postgres|mysql|sqlite|mongo(?:db)?';
/** The store as a whole, and the words before it. "Drop the database index" is not about that. */
const RESET = new RegExp(
  `^(?:${EMPTIES}|(?:${REMOVES})(?=.* (?:${DATA})\\b))((?: [\\w-]+){0,4}?) (${DATA}|${SERVER})(?: (?:${DATA}|data))?(?:$| (?:and|if|from scratch|completely|entirely|locally|first|too|again|now|with|as well|for me|please)\\b)`,
  'i',
);
const RESET_IN_CHINESE = /^(?:重置|清空|重建)(?:一下)?(?:本地|开发)*的?数据库(?:$|吧|一下|并|然后|再)/;
/** As in "the local db is full of junk, just reset it". */
const AS_TOPIC =
  /^(?:(?:the |my |our )?(?:local|dev)(?: dev)? (?:db|database|data|postgres|mysql|mongo)(?:['’]?s| is| has| looks| got)\b|(?:本地|开发)的?(?:数据)?库(?:里|的数据|已经|都|全|乱))/i;
const RESET_IT = new RegExp(
  `^(?:(?:${EMPTIES}|drop|re-?create|rebuild) it|blow it away)(?:$| (?:and|if|whenever|again|now)\\b)|^(?:重置|清空|重建|清了|清掉)(?:一下)?吧?$`,
  'i',
);
const LOCAL_DATA = '(?:local|dev)(?: dev)? (?:db |database )?(?:data|db|database)';
const AND_NO_MORE = String.raw`(?=$|[,.!;\n]| (?:any ?more|any ?way|so|btw|at all|either)\b)`;
/** The user gives the data up without an order: "the local data can go". */
const WAIVER = new RegExp(
  [
    `(?:do ?n['’]?o?t (?:care about|need|mind losing)|idc about|no need to keep|(?<!not |n['’]t )(?:fine|ok(?:ay)?|happy) (?:to lose|losing)) (?:the |my |our |any )?${LOCAL_DATA}${AND_NO_MORE}`,
    `${LOCAL_DATA} (?:can go|is (?:all |just |only )?(?:disposable|throwaway|expendable)|does ?n['’]?o?t matter)${AND_NO_MORE}`,
    '(?<!不是|别让)(?:本地|开发)(?:库|环境)?的?(?:数据库?|库)[都全]?(?:不要了|无所谓|随便[删清]|可以[删清丢]|不用保留|不重要)(?!.{0,4}[吗?？])',
  ].join('|'),
  'i',
);
const DATABASE_VOLUME = /db|database|pg|postgres|sql|maria|mongo|redis|cache|node_modules|^data$/i;
const PLAIN_WORD = /^(?:the|my|our|an?|its|local|dev|development|whole|entire|docker|compose|fresh|clean|empty|out)$/i;
const HOSTED =
  /^(?:heroku|railway|fly|flyctl|aws|gcloud|bq|snow\w*|turso|pscale|databricks|curl|https?|xh|apt.*|wp|drush)$/;
const MIGRATION = /[\\/](?:migrations?|migrate)[\\/]/;
const LOCAL = /\b(?:local(?:ly|host)?|dev(?:elopment)?)\b|本地|开发/i;
const SHARED = /\b(?:prod|production|staging|stage|live|remote|shared|linked|uat)\b|生产|线上/i;
/** With the usual names of a compose file's services. */
const THIS_MACHINE =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|db|database|postgres|mysql|mariadb|mongo|redis|\/.*|)$/;
const ADDRESS =
  /\b(?:postgres|mysql|mariadb|mongodb|rediss?|sqlserver|libsql)[\w+]*:\/\/(?:[^\s@/]*@)?([^\s:/"'?]*)|\b(?:DB_|DATABASE_|PG|POSTGRES_|MYSQL_|REDIS_)HOST=["']?([^\s"']*)/g;

/**
 * `target` is the command or the file: a name that the order gives must be in it. `isPlainlyLocal`: it shows by itself
 * that the data is on this machine, so the user need not say so.
 */
export function ordersLocalReset(orders: Orders, target: string, isPlainlyLocal: boolean): boolean {
  const { clauses, keepsSome, words } = orders;
  const said = clauses.map(({ text }) => text).join('. ');
  const isRedis = /(?:redis|valkey)-cli/.test(target);
  if (keepsSome) return false;
  if (WAIVER.test(words) && !isRedis) return true;
  const isAllLocal = !SHARED.test(said) && (isPlainlyLocal || LOCAL.test(said));
  return clauses.some(({ text, isDirect }, i) => {
    if (!isDirect) return false;
    if (RESET_IT.test(text)) return AS_TOPIC.test(clauses[i - 1]?.text ?? '') && !isRedis;
    if (!isAllLocal && (SHARED.test(text) || !LOCAL.test(text))) return false;
    const [, before = '', store] = RESET.exec(text) ?? [];
    const names = before.split(' ').filter((word) => word !== '' && !PLAIN_WORD.test(word));
    const isSameStore = /redis/i.test(store ?? '') === isRedis;
    return (
      (store !== undefined || RESET_IN_CHINESE.test(text)) &&
      isSameStore &&
      names.every((name) => target.includes(name))
    );
  });
}

/** Nothing in the command, its environment or the project's `.env` points at another machine. */
function staysHere(command: Command, { host, project }: Scene): boolean {
  const { args, words, env, wrappers, cwd, remote } = command;
  const isElsewhere =
    remote !== undefined && !wrappers.every((name) => /^(?:docker|podman|sudo|(?:ba)?sh$|npx|bundle)/.test(name));
  if (isElsewhere || wrappers.some((name) => /dotenv|env-cmd|doppler|railway|infisical|^op\b|vault/.test(name)))
    return false;
  const assigned = (variables: Command['env']) => Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const own = [...args.filter((arg) => !/\s/.test(arg)), remote ?? '', ...assigned(env)].join('\n');
  const isUnknown = words.some(({ resolved, text }) => !resolved && !/^\$\{?DATABASE_URL\}?$/.test(text));
  const isDockerElsewhere =
    /^(?:ssh|tcp):/.test(env.DOCKER_HOST ?? host.env.DOCKER_HOST ?? '') || args.includes('--context');
  if (isUnknown || isDockerElsewhere || SHARED.test(own.replaceAll('_', ' '))) return false;
  const files = [...new Set([project, cwd ?? project])].flatMap((folder) =>
    ['.env', '.env.local', '.env.development'].map((name) => smallText(path.join(folder, name)) ?? ''),
  );
  const settings = [own, ...assigned(host.env), ...files].join('\n').replace(/^\s*#.*/gm, '');
  const hosts = [
    ...[...settings.matchAll(ADDRESS)].map(([, inUrl, alone]) => inUrl ?? alone ?? ''),
    ...readOptions(words, '-h --host -H -S')
      .values('-h --host -H -S')
      .map(({ text }) => text),
  ];
  return hosts.every((name) => THIS_MACHINE.test(name));
}

export function isLocalAndWanted({ rule, names }: Finding, command: Command, scene: Scene, orders: Orders): boolean {
  const { name, args, remote } = command;
  const isCompose = name.includes('compose') || args.includes('compose');
  // The other commands of that rule reach every project's volumes.
  if ((rule === 'containers.volumes' && !isCompose) || HOSTED.test(name) || !staysHere(command, scene)) return false;
  const line = [name, ...args].join(' ');
  const isPlainlyLocal = isCompose || remote !== undefined || /^(?:sqlite3|duckdb) |localhost|127\.0/.test(line);
  if (rule === 'containers.volumes' && takesOtherVolumes(command, scene, orders)) return false;
  if (ordersLocalReset(orders, line, isPlainlyLocal)) return true;
  if (!isPlainlyLocal || !names) return false;
  // A migration tool would run the agent's new migration unasked too.
  const files = args.some((arg) => /\s/.test(arg)) ? [] : scriptFiles(command, scene);
  const isOwnMigration =
    files.length === 1 && files.every((file) => MIGRATION.test(file) && scene.authorship(file) === 'made');
  const isAboutColumns = names.every((subject) => subject.includes(':'));
  return (isOwnMigration && isAboutColumns) || names.every((subject) => ordersDropped(orders, subject));
}

/** An order about the database does not cover the uploads in the volume next to it. */
function takesOtherVolumes(command: Command, scene: Scene, { clauses }: Orders): boolean {
  const hasOthers = composeVolumes(command, scene)?.some((volume) => !DATABASE_VOLUME.test(volume)) ?? false;
  return hasOthers && !clauses.some(({ text }) => /^volumes$/i.test(RESET.exec(text)?.[2] ?? ''));
}

/** Only SQL's own words count: "remove the orders table" and "drop the email column from the report" may mean a page's. */
function ordersDropped({ clauses }: Orders, subject: string): boolean {
  const [name, table = ''] = subject.toLowerCase().split(/[.:]/).reverse();
  const kind = subject.includes(':') ? 'column' : '(?:table|database)';
  const order = new RegExp(`^(?:drop|truncate)(?: the)?(?: old| unused)? (?:(\\S+) ${kind}|${kind} (\\S+))(.*)`);
  return clauses.some(({ text, isDirect }) => {
    const [, before, after, rest = ''] = order.exec(text.toLowerCase().replaceAll('`', '')) ?? [];
    const isInDatabase =
      rest === '' || rest.split(' ').some((word) => [table, 'db', 'database', 'locally'].includes(word || ' '));
    return isDirect && (before ?? after)?.replace(/.*\./, '') === name && isInDatabase;
  });
}
