import type { Host } from '../base/host.ts';
import { resolvePath } from '../base/paths.ts';
import type { CallOf } from '../harness/events.ts';
import { analyzeShell, type Command, readOptions, type ShellOptions } from '../safety/shell/index.ts';

type ShellLine = Pick<CallOf<'shell'>, 'command' | 'cwd'> & { shell?: string };

/** The commands that a shell call runs, with wrappers taken off. */
export function commandsOf(call: ShellLine, host: Host, options: ShellOptions = {}): Command[] {
  const dialect = call.shell === 'powershell' ? 'powershell' : undefined;
  return analyzeShell(call.command, { ...host, cwd: call.cwd }, { dialect, ...options }).commands;
}

/** The local `git <subcommand>` commands of a call, each with the folder it works in and its own arguments. */
export function gitCommands(call: CallOf<'shell'>, host: Host, subcommand: string) {
  return commandsOf(call, host).flatMap((command) => {
    if (command.name !== 'git' || command.remote || command.cwd === undefined) return [];
    const { verb, words, folders } = readGit(command);
    return verb === subcommand ? [{ cwd: resolvePath(host, command.cwd, ...folders), words }] : [];
  });
}

/** A git command's subcommand, the arguments of that, and the folders given with `-C`. */
export function readGit(command: Command) {
  const global = readOptions(command.words, '-C -c --git-dir --work-tree --namespace', 1);
  const [name, ...words] = global.operands;
  return { verb: name?.text, words, folders: global.values('-C').map(({ text }) => text) };
}
