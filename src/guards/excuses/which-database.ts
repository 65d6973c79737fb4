// "My local db" is this project's. The same server, or the same engine, often holds those of other projects too.
import path from 'node:path';
import { tryGit } from '../../base/git.ts';
import { isInside } from '../../base/paths.ts';
import { smallText } from '../../safety/disk.ts';
import { composeProject, givenFiles, isCompose } from '../../safety/guard/compose.ts';
import { databaseSubject } from '../../safety/guard/sql.ts';
import type { Finding, Scene } from '../../safety/guard/types.ts';
import { type Command, readOptions } from '../../safety/shell/index.ts';

const VALUED = '-U --username -h --host -p --port -P -O --owner -T --template -d --dbname -c -f -v -u -e -D --eval';
const CLIENT = /^(?:psql|dropdb|pg_dump|pg_restore|mysql|mysqldump|mariadb|mariadb-dump|mongosh|mongo)$/;
/** Clients connect to these in order to reach another. */
const STOCK = /^(?:postgres|template1|mysql|admin)$/;

export const databaseGiven = ({ words }: Command) => {
  const { value, operands } = readOptions(words, VALUED);
  return (value('-d --dbname -D') ?? operands[0])?.text;
};

/** The text of the `.env` files that a command would be run with. */
export const envFiles = ({ cwd }: Command, project: string) =>
  [...new Set([project, cwd ?? project])].flatMap((folder) =>
    ['.env', '.env.local', '.env.development'].map((name) => smallText(path.join(folder, name)) ?? ''),
  );

function namesIn(command: Command, { names = [] }: Partial<Finding>): string[] {
  const { name, args, env } = command;
  const dropped = names.flatMap((subject) => (subject.startsWith(databaseSubject('')) ? subject.split('.')[1] : []));
  const given = [
    CLIENT.test(name) ? databaseGiven(command) : undefined,
    name.endsWith('admin') ? args[args.indexOf('drop') + 1] : undefined,
    isCompose(command) ? composeProject(command) : undefined,
    ...[env.DATABASE_URL, env.PGDATABASE, env.DB_DATABASE, env.DB_NAME],
    ...dropped,
  ];
  return given
    .map((text = '') => text.replace(/^[\w+]+:\/\/[^/]*\/?|\?.*/g, '').toLowerCase())
    .filter((text) => /^[\w-]+$/.test(text) && text[0] !== '-' && !STOCK.test(text));
}

/** It runs in the project, and each database that it names is known to the project or to what the user `said`. */
export async function isProjectsDatabase(command: Command, finding: Partial<Finding>, scene: Scene, said: string) {
  const { host, project } = scene;
  const { cwd = project, remote } = command;
  const known = [
    said,
    path.basename(project),
    ...envFiles(command, project),
    host.env.DATABASE_URL,
    host.env.PGDATABASE,
  ];
  const words = new Set(
    known
      .join(' ')
      .toLowerCase()
      .match(/[\w-]+/g),
  );
  const files = [...(finding.paths ?? []), ...(isCompose(command) ? givenFiles(command) : [])];
  const places = remote === undefined ? [cwd, ...files.map((file) => path.resolve(cwd, file))] : [];
  if (places.some((place) => !isInside(project, place) && !said.includes(path.basename(place)))) return false;
  for (const name of namesIn(command, finding)) {
    if (words.has(name) || words.has(name.replace(/[_-](?:dev|development|local|db)$/, ''))) continue;
    const { code } = await tryGit(host, ['grep', '-qiwF', '-e', name], { cwd: project, timeoutMs: 3000 });
    if (code !== 0) return false;
  }
  return true;
}
