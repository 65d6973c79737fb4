import path from 'node:path';
import { namesIn, statOf } from '../disk.ts';
import { globTest } from '../globs.ts';
import { type FileEffect, fileEffects } from './effects.ts';
import { absolutePath } from './scope.ts';
import type { Command, ShellContext, Word } from './types.ts';

export interface TouchedFile {
  action: FileEffect['action'];
  /** Absolute. */
  path: string;
  command: Command;
  effect: FileEffect;
}

const MAX_MATCHES = 2000;
const MAX_FOLDERS = 100;

/** The local files that these commands name, with globs matched against the disk. Unknown names are left out. */
export function touchedFiles(commands: readonly Command[], context: ShellContext): TouchedFile[] {
  return commands.flatMap((command) =>
    (command.remote === undefined ? fileEffects(command) : []).flatMap((effect) =>
      pathsOfEffect(effect, command, context).map((file) => ({ action: effect.action, path: file, command, effect })),
    ),
  );
}

export function pathsOfEffect({ target, sources }: FileEffect, command: Command, context: ShellContext): string[] {
  return pathsOf(target, command.cwd, context).flatMap((file) => {
    if (!sources || !(target.text.endsWith('/') || statOf(file)?.isDirectory())) return [file];
    const contents = (word: Word) => /\/\.$/.test(word.text) || (command.name === 'rsync' && word.text.endsWith('/'));
    return sources
      .flatMap((word) =>
        pathsOf(word, command.cwd, context).flatMap((found) =>
          contents(word) ? namesIn(found) : [path.basename(found)],
        ),
      )
      .map((name) => path.join(file, name));
  });
}

export function pathsOf(word: Word, cwd: string | undefined, context: ShellContext): string[] {
  if (!word.resolved) return [];
  const start = absolutePath(context, cwd, word.pattern === undefined ? word.text : word.text[0] === '/' ? '/' : '.');
  if (start === undefined) return [];
  let found = [start];
  for (const segment of word.pattern?.split('/').filter(Boolean) ?? []) {
    const matches = /(?<!\\)[*?[(]/.test(segment) ? globTest(segment) : undefined;
    const names = (folder: string) =>
      matches ? namesIn(folder).filter((name) => matches(name)) : [segment.replace(/\\(.)/g, '$1')];
    found = found
      .slice(0, matches ? MAX_FOLDERS : undefined)
      .flatMap((folder) => names(folder).map((name) => path.join(folder, name)))
      .slice(0, MAX_MATCHES);
  }
  return found;
}

/** The last source and the target of `mv` or `git mv`, as written. Empty for any other command. */
export const movedBy = ({ name, args }: Command) =>
  name === 'mv' || (name === 'git' && args[0] === 'mv') ? args.slice(-2) : [];
