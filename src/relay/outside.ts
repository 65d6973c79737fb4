import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writePrivate } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import type { RunOptions, RunResult } from '../base/process.ts';
import { BEAT_MS, beat, type Errand, isSilent, MAILBOX, POLL_MS, readMessage, replyFolder } from './mailbox.ts';

let line: { mailbox: string; replies: string; errands: number } | undefined;

/** Makes this process the outer half of a sandboxed command: it reports its end there, and ends with that command. */
export function serveMailbox(host: Host, mailbox: string): void {
  const id = MAILBOX.exec(path.basename(mailbox))?.[1];
  if (!id) return;
  const replies = replyFolder(host, id);
  line = { mailbox, replies, errands: 0 };
  setInterval(() => {
    if (!isSilent(mailbox)) return beat(replies);
    // A command that was killed could not clear up.
    fs.rmSync(mailbox, { recursive: true, force: true });
    process.exit(1);
  }, BEAT_MS).unref();
  process.on('exit', (code) => {
    if (fs.existsSync(mailbox)) writePrivate(path.join(replies, 'exit'), String(code));
  });
}

/** Runs one of the project's commands inside the sandbox that asked for this work. */
export async function runInSandbox(_: Host, command: string, { env, signal, ...options }: RunOptions) {
  if (!line) throw new Error('No sandboxed command is waiting for this process.');
  const number = line.errands++;
  const variables = Object.fromEntries(Object.entries(env ?? {}).map(([name, value]) => [name, value ?? null]));
  const errand: Errand = { ...options, command, env: variables };
  writePrivate(path.join(line.replies, `errand-${number}`), JSON.stringify(errand));
  for (; ; await sleep(POLL_MS)) {
    signal?.throwIfAborted();
    const result = readMessage<RunResult>(path.join(line.mailbox, `result-${number}`));
    if (result) return result;
  }
}
