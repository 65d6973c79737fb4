// A harness's sandbox lets an agent's commands read `TACK_HOME` but not write it. So a command inside leaves its request
// in a mailbox in the workspace, and the hook engine, which is outside, has it carried out and answers under `TACK_HOME`.
// Neither side writes where the other does. The project's own commands are handed back, and never leave the sandbox.
import fs from 'node:fs';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import type { RunOptions } from '../base/process.ts';
import { fingerprint } from '../hooks/fingerprint.ts';
import { smallText, statOf } from '../safety/disk.ts';

export const VERSION = 1;
export const MAILBOX = /^\.tack-relay-([0-9a-f]{16})$/;
export const POLL_MS = 15;
export const BEAT_MS = 1000;
/** Process ids mean nothing across a sandbox's border, so each side shows that it lives by touching its folder. */
const SILENCE_MS = 30_000;
const MAX_MESSAGE_BYTES = 80_000_000;

export interface Request {
  version: number;
  args: string[];
  cwd: string;
  input: string;
}

/** One of the project's commands, for the sandboxed side to run. */
export interface Errand extends Omit<RunOptions, 'env' | 'signal' | 'input'> {
  command: string;
  /** `null` unsets a variable. */
  env: Record<string, string | null>;
}

/** Lists the folders of a working tree in which the engine looks for mailboxes. */
export const offerFile = (host: Host, top: string) => dataPath(host, 'relay', `${fingerprint(top)}.json`);
export const replyFolder = (host: Host, id: string) => dataPath(host, 'relay', id);

/** `undefined` until it is there, whole. */
export function readMessage<T>(file: string): T | undefined {
  try {
    return JSON.parse(smallText(file, MAX_MESSAGE_BYTES) ?? '');
  } catch {
    return undefined;
  }
}

export function beat(folder: string): void {
  fs.utimes(folder, new Date(), new Date(), () => {});
}

export const isSilent = (folder: string) => Date.now() - (statOf(folder)?.mtimeMs ?? 0) > SILENCE_MS;
