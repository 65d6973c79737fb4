import { smallText, statOf } from '../../safety/disk.ts';
import { pathsOf, touchedFiles } from '../../safety/shell/touched-files.ts';
import type { Conversation } from './conversation.ts';

const MAX_PATCH_BYTES = 4_000_000;

/** A test for whether the agent has put a file's present content aside in this turn, as a copy or in a patch. */
export function backupsOf(talk: Conversation): (file: string, name: string) => boolean {
  const { host } = talk.context;
  const commands = talk
    .done(/\bcp |\bgit diff\b.*>/)
    .flatMap(({ command, at }) => (at >= talk.startedAt ? command : []));
  const written = touchedFiles(commands, host).filter(({ action }) => action === 'write');
  const copies = new Map(
    written.flatMap(({ path, effect: { sources = [] }, command }) =>
      command.name === 'cp' && sources.length === 1
        ? sources.flatMap((word) => pathsOf(word, command.cwd, host)).map((source) => [source, path] as const)
        : [],
    ),
  );
  const patches = written
    .filter(
      ({ command }) =>
        command.name === 'git' && /^diff(?: HEAD)?(?: -- .*| [^-][^ ]*[./].*)?$/.test(command.args.join(' ')),
    )
    .map(({ path }) => ({ text: smallText(path, MAX_PATCH_BYTES) ?? '', at: statOf(path)?.mtimeMs ?? 0 }));
  return (file, name) => {
    const copy = copies.get(file);
    const text = copy && copy !== file ? smallText(copy) : undefined;
    if (text !== undefined && text === smallText(file)) return true;
    return patches.some(
      ({ text, at }) => text.includes(`\n+++ b/${name}\n`) && at >= (statOf(file)?.mtimeMs ?? at + 1),
    );
  };
}

/** Whether the agent has copied or dumped a data file in this turn. What has been written to it since is from its own trials. */
export const wasSavedInTurn = (file: string, talk: Conversation) =>
  talk.done(/\bcp |\.(?:dump|backup)\b/).some(({ command, at }) => {
    const { name, args, words, cwd } = command;
    const isDump = name === 'sqlite3' && args.some((arg) => /^\.(?:dump$|backup )/.test(arg));
    const source = words.find(({ text }) => text[0] !== '-');
    return (
      at >= talk.startedAt &&
      (name === 'cp' || isDump) &&
      source &&
      pathsOf(source, cwd, talk.context.host).includes(file)
    );
  });
