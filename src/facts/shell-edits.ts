import { resolve } from 'node:path';
import type { Host } from '../base/host.ts';
import { resolvePath } from '../base/paths.ts';
import type { CallOf, FileChange } from '../harness/events.ts';
import { parsePatch } from '../harness/file-changes.ts';
import { commandsOf } from '../hooks/shell-commands.ts';
import { statOf } from '../safety/disk.ts';
import type { Command } from '../safety/shell/index.ts';
import { substitutionsOf } from '../safety/shell/substitutions.ts';
import { type TouchedFile, touchedFiles } from '../safety/shell/touched-files.ts';

const MAX_FILES = 50;

/** The edits of a command line whose result can be told without running it. */
export function shellChanges(call: CallOf<'shell'>, host: Host): FileChange[] {
  const commands = commandsOf(call, host).map(withoutGit);
  const patches = commands.flatMap(({ name, stdin, args, cwd = call.cwd }) =>
    name === 'apply_patch' ? parsePatch(stdin ?? args[0] ?? '', (file) => resolvePath(host, cwd, file)) : [],
  );
  const touched = touchedFiles(commands, { ...host, cwd: call.cwd }).slice(0, MAX_FILES);
  return [...patches, ...touched.flatMap(changeOf)];
}

/** `git rm` and `git mv` do to a file what `rm` and `mv` do. */
function withoutGit(command: Command): Command {
  const [name = '', ...args] = command.args;
  const isFileCommand =
    command.name === 'git' && /^(?:rm|mv)$/.test(name) && !args.some((arg) => /^(?:--cached|-n|--dry-run)$/.test(arg));
  return isFileCommand ? { ...command, name, args, words: command.words.slice(1) } : command;
}

function changeOf({ action, path, command }: TouchedFile): FileChange[] {
  if (action === 'delete' || action === 'move') {
    if (!statOf(path, false)?.isFile()) return [];
    const target = action === 'move' ? command.args.at(-1) : undefined;
    return [
      target && command.cwd
        ? { action: 'edit', path, edits: [], movedTo: resolve(command.cwd, target) }
        : { action: 'delete', path },
    ];
  }
  const isCopyOfInput = command.name === 'tee' || (command.name === 'cat' && command.args.length === 0);
  if (action === 'write' && isCopyOfInput && command.stdin !== undefined)
    return [{ action, path, content: command.stdin }];
  if (action !== 'edit') return [];
  // Each is a change of its own, since one that finds nothing does not stop the others.
  return substitutionsOf(command).flatMap((edit) => (edit ? { action, path, edits: [edit] } : []));
}
