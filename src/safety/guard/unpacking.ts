import path from 'node:path';
import { runProgram } from '../../base/process.ts';
import { realPath, statOf } from '../disk.ts';
import { absolutePath, type Command, type Options, readOptions, type Word } from '../shell/index.ts';
import { literal } from '../shell/scope.ts';
import { wildcard } from './find-expression.ts';
import { lossOf } from './loss.ts';
import type { Finding, Scene } from './types.ts';

/** Where a program writes files that its command line does not name. `picks` takes a path below the folder. */
interface Spill {
  folder: string;
  picks(name: string): boolean;
  /** The names come from an archive's own list. */
  isListed?: boolean;
}

const LIST_LIMIT_MS = 1500;
const FORCED = '-f --force --overwrite --overwrite-if-exists';
const NEW_PROJECT =
  /^(?:create-[\w-]+|(?:npm|pnpm|yarn|bun) create \S+|(?:rails|ng|nest|hugo|jekyll|flutter|vue|nuxi|dart) (?:new|create|init)|degit|tiged|giget|copier (?:re)?copy)\b/;
const NEW_PART =
  /^(?:shadcn\S* add|(?:rails|ng|nx|nest|ember) (?:g|generate)|php artisan make:|dotnet new|plop|hygen|yo)\b/;

const everything = () => true;

/** Unpacking gives a file the archive's time, and the first edit takes that away. */
function isAsUnpacked(file: string): boolean {
  const { mtimeMs = 0, birthtimeMs = 0 } = statOf(file) ?? {};
  return mtimeMs < birthtimeMs && mtimeMs % 1000 === 0;
}

/** Unsaved work that an archive or a generator would write over. */
export async function checkUnpacking(command: Command, scene: Scene): Promise<Finding | undefined> {
  const spill = (await ofArchive(command, scene)) ?? ofGenerator(command);
  const folder = spill && absolutePath(scene.host, command.cwd, spill.folder);
  const root = folder && realPath(folder);
  if (!spill || !root || !statOf(root)?.isDirectory() || !scene.trees.repositoryOf(root)) return undefined;
  const picks = (segments: string[]) =>
    segments[0] !== '.git' &&
    spill.picks(segments.join('/')) &&
    !(spill.isListed && isAsUnpacked(path.join(root, ...segments)));
  const loss = await lossOf({ root, spelled: spill.folder, picks, kinds: ['changed', 'untracked', 'ignored'] }, scene);
  return loss?.where === 'project' ? { rule: 'files.unpack', ...loss } : undefined;
}

async function ofArchive(command: Command, scene: Scene): Promise<Spill | undefined> {
  const { name, words, upstream } = command;
  if (name === 'unzip') {
    const options = readOptions(words, '-d -x -P');
    if (!options.has('-o') || options.has('-l -t -p -c -v -Z -n')) return undefined;
    const names = await listed('unzip', '-Z1', options.operands[0], command, scene);
    // Every name after `-x` is left out, not only the first.
    const from = words.findIndex(({ text }) => text === '-x');
    const excluded =
      from < 0 ? [] : [...options.values('-x'), ...options.operands.filter((word) => words.indexOf(word) > from)];
    const members = options.operands.slice(1).filter((word) => !excluded.includes(word));
    const kept = names && chosen(names, members).filter((file) => !excluded.some(({ text }) => wildcard(text)(file)));
    return kept && spillOf(options.value('-d'), options.has('-j') ? kept.map((file) => path.basename(file)) : kept);
  }
  if (!/^(?:g|bsd)?tar$/.test(name)) return undefined;
  // The first argument is a cluster of options with or without its hyphen.
  const spelled = words.map((word, i) => (i === 0 && word.text[0] !== '-' ? literal(`-${word.text}`) : word));
  const options = readOptions(spelled, '-f --file -C --directory --strip-components --strip --exclude');
  const spares = options.has('-k --keep-old-files --skip-old-files -O --to-stdout --backup --one-top-level');
  if (!options.has('-x --extract --get') || spares) return undefined;
  const folder = options.value('-C --directory');
  const strip = Number(options.value('--strip-components --strip')?.text ?? 0);
  const source = options.value('-f --file') ?? command.redirects.find(({ mode }) => mode === 'read')?.target;
  const names = await listed(name, '-tf', source, command, scene);
  if (names) {
    const stripped = chosen(names, options.operands).map((file) => file.split('/').slice(strip).join('/'));
    return spillOf(folder, stripped);
  }
  // An archive that cannot be looked into is taken to bring a folder of its own, unless the line shows otherwise.
  const isTree =
    upstream?.name === 'git' && upstream.args.includes('archive') && !/--prefix/.test(upstream.args.join());
  return (strip > 0 || isTree) && folder?.resolved !== false
    ? { folder: folder?.text ?? '.', picks: everything }
    : undefined;
}

async function listed(program: string, flag: string, archive: Word | undefined, { cwd }: Command, { host }: Scene) {
  const file = archive?.resolved ? absolutePath(host, cwd, archive.text) : undefined;
  if (!file || !statOf(file)?.isFile()) return undefined;
  const { code, stdout } = await runProgram(host, program, [flag, file], { timeoutMs: LIST_LIMIT_MS });
  return code === 0 || stdout ? stdout.split(/\r?\n/) : undefined;
}

const chosen = (names: string[], members: Word[]) =>
  members.length === 0
    ? names
    : names.filter((name) => members.some(({ text }) => name.startsWith(text.replace(/[*?[].*/, ''))));

function spillOf(folder: Word | undefined, names: string[]): Spill | undefined {
  const files = new Set(names.map((name) => path.posix.normalize(name)));
  return folder?.resolved === false
    ? undefined
    : { folder: folder?.text ?? '.', picks: (name) => files.has(name), isListed: true };
}

/** Generators ask before they replace a file, unless told not to. */
function ofGenerator({ name, words }: Command): Spill | undefined {
  const given = words.filter(({ text }) => text !== '--');
  const options = readOptions(given, '-t --template -o --output --output-dir -n --name -d --database');
  const operands = options.operands.map(({ text }) => text);
  const line = [name, ...operands].join(' ');
  if (/^prisma (?:db pull|introspect)/.test(line)) {
    return options.has('--print') ? undefined : { folder: '.', picks: (file) => file.endsWith('.prisma') };
  }
  if (!options.has(FORCED) && !(name.startsWith('shadcn') && options.flags.has('-o'))) return undefined;
  if (name === 'cookiecutter') return { folder: options.value('-o --output-dir')?.text ?? '.', picks: everything };
  const project = NEW_PROJECT.exec(line);
  const destination = project && destinationOf(line.slice(project[0].length), name);
  if (destination) return { folder: destination, picks: everything };
  const part = NEW_PART.exec(line);
  return part ? ofPart(line.slice(part[0].length), options) : undefined;
}

/** The last operand, where those that copy a template have that first. */
function destinationOf(rest: string, name: string): string | undefined {
  const operands = rest.split(' ').filter(Boolean);
  return /^(?:degit|tiged|giget|copier)$/.test(name) ? (operands[1] ?? '.') : operands.at(-1);
}

/** A component or a model goes into files that are named after it. */
function ofPart(rest: string, options: Options): Spill {
  const plain = (text: string) => path.posix.basename(text).toLowerCase().replace(/[-_]/g, '');
  const names = [...rest.split(' '), ...options.values('-n --name').map(({ text }) => text)].map(plain).filter(Boolean);
  const stemOf = (file: string) => plain(file).replace(/\..*/, '');
  const isNamed = (file: string) =>
    names.some(
      (name) =>
        stemOf(file)
          .replace(/(?:controller|test|spec|helper)$/, '')
          .replace(/s$/, '') === name.replace(/s$/, ''),
    );
  const folder = options.value('--output')?.text;
  return { folder: folder ?? '.', picks: folder || options.has('--all') ? everything : isNamed };
}
