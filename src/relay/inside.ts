import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, TackError } from '../base/errors.ts';
import { decode, readText, writeAtomic } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { runShell } from '../base/process.ts';
import { findProject, treeTop } from '../base/project.ts';
import * as is from '../base/shape.ts';
import { smallText } from '../safety/disk.ts';
import {
  BEAT_MS,
  beat,
  type Errand,
  isSilent,
  offerFile,
  POLL_MS,
  type Request,
  readMessage,
  replyFolder,
  VERSION,
} from './mailbox.ts';

const PICK_UP_MS = 5000;

export interface Answer {
  code: number;
  stdout: string;
  stderr: string;
}

/** Has the command carried out outside the sandbox. `undefined` where there is no sandbox, or nobody answers. */
export async function relayOut(host: Host, args: string[]): Promise<Answer | undefined> {
  const offer = offerFile(host, treeTop(findProject(host)));
  if (!isReadOnly(offer)) return undefined;
  const input = args.includes('--stdin') ? decode(Buffer.concat(await process.stdin.toArray())) : '';
  const id = process.getBuiltinModule('node:crypto').randomBytes(8).toString('hex');
  const offered = readMessage(offer);
  const folders = is.record({ folders: is.strings })(offered) ? offered.folders : [];
  const request = { version: VERSION, args, cwd: host.cwd, input };
  const folder = folders.find((candidate) => post(path.join(candidate, `.tack-relay-${id}`), request));
  if (!folder) return undefined;

  const mailbox = path.join(folder, `.tack-relay-${id}`);
  const stopping = new AbortController();
  const stop = () => stopping.abort(new TackError('The command was interrupted.'));
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const name of signals) process.once(name, stop);
  const pulse = setInterval(beat, BEAT_MS, mailbox);
  try {
    return await converse(host, mailbox, replyFolder(host, id), stopping.signal);
  } finally {
    clearInterval(pulse);
    stop();
    for (const name of signals) process.off(name, stop);
    fs.rmSync(mailbox, { recursive: true, force: true });
  }
}

/** Only opening a file meets every kind of sandbox: `access` does not see Landlock. */
function isReadOnly(file: string): boolean {
  try {
    fs.closeSync(fs.openSync(file, 'r+'));
    return false;
  } catch (error) {
    return /^(?:EROFS|EACCES|EPERM)$/.test(errorCode(error) ?? '');
  }
}

/** The mailbox appears whole, and git never sees it. False where this sandbox may not write. */
function post(mailbox: string, request: Request): boolean {
  const draft = `${mailbox}.draft`;
  try {
    fs.mkdirSync(draft, { mode: 0o700 });
  } catch {
    return false;
  }
  fs.writeFileSync(path.join(draft, '.gitignore'), '*\n');
  fs.writeFileSync(path.join(draft, 'request'), JSON.stringify(request));
  fs.renameSync(draft, mailbox);
  return true;
}

async function converse(host: Host, mailbox: string, replies: string, signal: AbortSignal) {
  const reply = (name: string) => path.join(replies, name);
  for (const deadline = host.now() + PICK_UP_MS; !fs.existsSync(replies); await sleep(POLL_MS)) {
    if (host.now() > deadline) return undefined;
  }
  for (let next = 0; ; await sleep(POLL_MS)) {
    signal.throwIfAborted();
    const errand = readMessage<Errand>(reply(`errand-${next}`));
    if (errand) void runErrand(host, errand, path.join(mailbox, `result-${next++}`), signal);
    const code = readMessage<number>(reply('exit'));
    if (code !== undefined) {
      return { code, stdout: readText(reply('stdout')) ?? '', stderr: readText(reply('stderr')) ?? '' };
    }
    if (isSilent(replies)) throw new TackError('The command died outside the sandbox.', { hint: 'Run it again.' });
  }
}

async function runErrand(host: Host, { command, env, ...options }: Errand, file: string, signal: AbortSignal) {
  const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value ?? undefined]));
  // Node's pipes are sockets, and what a Node program prints to one is lost in a sandbox that forbids socket calls.
  const output = `${file}-output`;
  const line = `exec >"$TACK_OUTPUT" 2>&1; unset TACK_OUTPUT\n${command}`;
  const result = await runShell(host, line, { ...options, env: { ...variables, TACK_OUTPUT: output }, signal });
  if (signal.aborted) return;
  const stdout = smallText(output, options.maxBytes) ?? '';
  writeAtomic(file, JSON.stringify({ ...result, stdout }));
}
