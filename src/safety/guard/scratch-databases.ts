// Whether a database tool is pointed at a database that says by its name that it is for one run.
import path from 'node:path';
import { statOf } from '../disk.ts';
import { type Command, readOptions } from '../shell/index.ts';
import { isScratchData } from './names.ts';
import type { Scene } from './types.ts';

const withoutServer = (arg: string) => arg.replace(/^\w+:\/\/[^/]*|^\/tmp\//, '');
const namesScratch = (arg: string) =>
  !/\s|\(/.test(arg) && (isScratchData(withoutServer(arg)) || arg.endsWith(':memory:'));

export function isOnScratchDatabase(command: Command, scene: Scene): boolean {
  const { args, words, env } = command;
  const options = readOptions(words, '--env --shadow-database-url');
  // Prisma empties this one, and only reads the others that it is given.
  const shadow = options.value('--shadow-database-url')?.text;
  if (shadow !== undefined) return /shadow|diff/i.test(withoutServer(shadow)) || namesScratch(shadow);
  const valuesOf = (keys: RegExp) => Object.entries(env).flatMap(([key, value]) => (keys.test(key) && value) || []);
  const environments = [...options.values('--env').map(({ text }) => text), ...valuesOf(/^(?!VIRTUAL_|CONDA_).*ENV/)];
  const others = args.filter((arg, i) => !arg.startsWith('--env=') && args[i - 1] !== '--env');
  return (
    [...others, ...valuesOf(/^(?!.*(?:PASS|PWD)).*(?:DATABASE|DB)/)].some(namesScratch) ||
    environments.some((name) => namesScratch(name) && followsEnvironment(name, command, scene))
  );
}

/** Prisma reads `.env` whatever the environment is called. So does Laravel, unless that has a file and no config is cached. */
function followsEnvironment(environment: string, { name, wrappers, cwd }: Command, { project }: Scene): boolean {
  if (name === 'prisma') return wrappers.some((wrapper) => /dotenv|env-cmd/.test(wrapper));
  if (name !== 'artisan' && name !== 'sail') return true;
  const has = (file: string) => [cwd ?? project, project].some((folder) => statOf(path.join(folder, file)));
  return has(`.env.${environment}`) && !has('bootstrap/cache/config.php');
}
