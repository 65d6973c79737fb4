// Which files and volumes a `docker compose` command works on.
import path from 'node:path';
import { smallText } from '../disk.ts';
import { ENGINE_OPTIONS, isComposeProgram, isEngine } from '../shell/containers.ts';
import { absolutePath, type Command, readOptions } from '../shell/index.ts';
import { SCRATCH_NAME } from './names.ts';
import type { Scene } from './types.ts';

const USUAL_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'].flatMap((file) => [
  file,
  file.replace('.', '.override.'),
]);
const REBUILT_VOLUME = /(?:^|[\W_])(?:node_modules|cache|target|vendor|bundle|venv|deps|build)$/i;

/** Laravel's `sail` hands compose whatever it does not know itself. */
export function isCompose({ name, words }: Command): boolean {
  if (isComposeProgram(name) || name === 'sail') return true;
  return isEngine(name) && readOptions(words, ENGINE_OPTIONS).operands[0]?.text === 'compose';
}

export const isRebuilt = (volume: string) => SCRATCH_NAME.test(volume) || REBUILT_VOLUME.test(volume);

export const givenFiles = ({ words }: Command) =>
  readOptions(words, '-f --file')
    .values('-f --file')
    .map(({ text }) => text);

export const composeProject = ({ words, env }: Command) =>
  readOptions(words, '-p --project-name').value('-p --project-name')?.text ?? env.COMPOSE_PROJECT_NAME;

const textsOf = (files: string[], { cwd }: Command, host: Scene['host']) =>
  files.flatMap((file) => smallText(absolutePath(host, cwd, file) ?? '') ?? []);

/** The project's files, if they can be read. */
export function composeTexts(command: Command, host: Scene['host']): string[] | undefined {
  if (command.env.COMPOSE_FILE ?? host.env.COMPOSE_FILE) return undefined;
  const given = givenFiles(command);
  const found = textsOf(given.length > 0 ? given : USUAL_FILES, command, host);
  return found.length >= Math.max(1, given.length) ? found : undefined;
}

/** Its named volumes. */
export function composeVolumes(command: Command, { host }: Scene): string[] | undefined {
  const lists = composeTexts(command, host)?.map(namedVolumes);
  return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/**
 * Whether a stack on the side has a volume in common with the everyday one. A volume with its own `name` is the same in
 * every project, and a second file in a folder belongs to the same project unless one of the two says otherwise.
 */
export function sharesVolumes(command: Command, { host }: Scene): boolean {
  const texts = composeTexts(command, host) ?? [];
  const fixedNames = texts.flatMap((text) => volumesBlock(text).match(/\bname: +["']?[^\s"',]+/g) ?? []);
  if (fixedNames.some((name) => !name.includes('COMPOSE_PROJECT_NAME') && !isRebuilt(name))) return true;
  const [first] = givenFiles(command);
  if (!first || composeProject(command)) return false;
  const files = USUAL_FILES.map((file) => path.join(path.dirname(first), file));
  const everyday = textsOf(files, command, host);
  if (projectIn(texts) !== projectIn(everyday)) return false;
  const volumesIn = (some: string[]) => some.flatMap((text) => namedVolumes(text) ?? []);
  const inUse = volumesIn(everyday);
  return volumesIn(texts).some((volume) => !isRebuilt(volume) && inUse.includes(volume));
}

const projectIn = (texts: string[]) => /^name:[ \t]+["']?([^\s"']+)/m.exec(texts.join('\n'))?.[1];
const volumesBlock = (text: string) => /^volumes:.*\r?\n((?:(?:[ \t#].*)?(?:\r?\n|$))*)/m.exec(text)?.[1] ?? '';

/** The keys under a compose file's own `volumes`. `undefined` where they may be declared in some other way. */
function namedVolumes(text: string): string[] | undefined {
  if (!/^services:/m.test(text) || /^(?:include:|volumes:[ \t]*[^\s#])/m.test(text)) return undefined;
  const block = volumesBlock(text);
  const indent = /^[ \t]+(?=[^\s#])/m.exec(block)?.[0];
  return indent ? (block.match(new RegExp(`(?<=^${indent})[^\\s#:]+`, 'gm')) ?? []) : [];
}
