import fs from 'node:fs';
import path from 'node:path';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';

// The launcher and the engine meet in a folder that only their user can enter, named after the engine's process id.
// The launcher claims a slot by creating `N.call`, writes the event there, and sends N down the named pipe `calls`.
// The engine answers on the named pipe `N` with one line: the launcher's process id, then `self` (judge it
// yourself) or an exit code, then the reply or `files` (it is in `N.out` and `N.err`). Removing `N.call` frees the slot.
// A result that needs no answer skips all that: see `mailboxes.ts`.

/** Holds the serving engine's process id. The number in its name is the version of the exchange. */
export const POINTER = 'serving-3';
export const SLOTS = Array.from({ length: 32 }, (_, i) => String(i));
/** The launcher judges the event itself once the engine has been silent this long. */
export const DEADLINE_SECONDS = 2;
/** Larger payloads get a process of their own, where they hold up no one else. */
export const MAX_RESIDENT_CHARS = 262_144;

/** `parent` is the process id of the harness, as the launcher sees it. */
export const mailboxFolder = (parent: string) => `from-${parent}`;
export const MAILBOX_FILE = 'result';

export const engineFolder = (host: Host, ...parts: string[]) => dataPath(host, 'engine', ...parts);

/** Opens a named pipe to write, or gives `undefined` when nobody is reading it. */
export function openPipe(file: string): number | undefined {
  try {
    return fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
}

export function hasReader(file: string): boolean {
  const pipe = openPipe(file);
  if (pipe !== undefined) fs.closeSync(pipe);
  return pipe !== undefined;
}

/** Whether the engine that made this folder is alive. Unlike a process id, this cannot be a stranger's. */
export const isListening = (folder: string) => hasReader(path.join(folder, 'calls'));
