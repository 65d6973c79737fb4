import type { Host } from '../../base/host.ts';
import type { CallOf } from '../../harness/events.ts';
import { type Command, fileEffects, readOptions } from '../../safety/shell/index.ts';
import { commandsOf, readGit } from '../shell-commands.ts';

const COMMIT_VALUES = '-m --message -F --file -C -c --author --date --fixup';

function stages(command: Command): boolean {
  if (command.name !== 'git' || command.remote) return false;
  const { verb, words } = readGit(command);
  return verb === 'add' || (verb === 'commit' && readOptions(words, COMMIT_VALUES).has('-a --all'));
}

const edits = (command: Command) =>
  command.code !== undefined ||
  command.name === 'patch' ||
  (command.name === 'git' && readGit(command).verb === 'apply') ||
  fileEffects(command).some(({ action }) => action === 'edit');

/** Whether a line stages files with no edit before that. Such an edit was written for the text as it is now. */
export function stagesAsItIs(call: CallOf<'shell'>, host: Host): boolean {
  const commands = commandsOf(call, host);
  const at = commands.findIndex(stages);
  return at >= 0 && !commands.slice(0, at).some(edits);
}
