import fs from 'node:fs';
import path from 'node:path';
import { unlessItFails } from '../../base/errors.ts';
import { ifPresent } from '../../base/files.ts';
import type { Environment, Host } from '../../base/host.ts';
import type { Reply } from '../../harness/dialect.ts';
import { parseExports } from './exports.ts';
import { hasReader, openPipe } from './protocol.ts';

/** A shell reads a pipe byte by byte, so only a short line of plain JSON goes that way. */
const INLINE = /^(?:\{[ -~]{0,400}\}\n)?$/;

const UNREAD = Buffer.alloc(1024);

const environments = new Map<string, Environment>();

function environmentOf(exported: string): Environment {
  const env = environments.get(exported) ?? Object.freeze(parseExports(exported));
  if (environments.size >= 32) environments.clear();
  environments.set(exported, env);
  return env;
}

/** One launcher's call. */
export class Slot {
  readonly #pipe: string;
  #caller = '';
  #hasFiles = false;

  constructor(folder: string, name: string) {
    this.#pipe = path.join(folder, name);
  }

  /** False once the launcher has its answer, has given up, or was killed. */
  get isWaiting(): boolean {
    return hasReader(this.#pipe);
  }

  read(engine: Host) {
    const [caller = '', parent = '', harness, eventName, cwd = '/', input = '', exported = ''] = fs
      .readFileSync(`${this.#pipe}.call`, 'utf8')
      .split('\0');
    // The file keeps the slot taken for a while yet. Its raw payload and environment must not stay on disk with it.
    fs.truncateSync(`${this.#pipe}.call`);
    this.#caller = caller;
    const env = environmentOf(exported);
    const host: Host = { ...engine, home: env.HOME || engine.home, cwd, env };
    return { parent, harness, eventName: eventName || undefined, input, host };
  }

  say(words: string): void {
    const pipe = openPipe(this.#pipe);
    if (pipe === undefined) return;
    try {
      fs.writeSync(pipe, `${this.#caller} ${words}\n`);
    } catch {
      // The launcher went away just now.
    }
    fs.closeSync(pipe);
  }

  reply({ stdout, stderr, code }: Reply): void {
    this.#hasFiles = stderr !== '' || !INLINE.test(stdout);
    if (this.#hasFiles) fs.writeFileSync(`${this.#pipe}.out`, stdout);
    if (stderr) fs.writeFileSync(`${this.#pipe}.err`, stderr);
    this.say(`${code} ${this.#hasFiles ? 'files' : stdout.trimEnd()}`);
  }

  /** For a slot that was claimed but never announced. */
  isAbandoned(now: number): boolean {
    const claimed = fs.statSync(`${this.#pipe}.call`, { throwIfNoEntry: false })?.mtimeMs ?? now;
    return now - claimed > 30_000 && !this.isWaiting;
  }

  free(): void {
    this.#dropUnreadAnswer();
    for (const ending of this.#hasFiles ? ['out', 'err', 'call'] : ['call']) {
      fs.rmSync(`${this.#pipe}.${ending}`, { force: true });
    }
  }

  /** The pipe outlives a launcher that was killed just as its answer came, and the next one must not get that answer. */
  #dropUnreadAnswer(): void {
    const pipe = ifPresent(() => fs.openSync(this.#pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
    if (pipe === undefined) return;
    // Reading fails when it is empty, as it nearly always is.
    unlessItFails(() => fs.readSync(pipe, UNREAD));
    fs.closeSync(pipe);
  }
}
