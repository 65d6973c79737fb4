import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, listFolder, makePrivateFolder, writePrivate } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { DAY_MS } from '../base/time.ts';
import { fingerprint } from './fingerprint.ts';

const FOLDER = 'conversations/v1';
const KEEP_MS = 14 * DAY_MS;
const COMPACT_BYTES = 12 * 1024;
const NOTE = '~';
/** However fast events come, notes older than this many lines go too. */
const NOTE_LINES = 80;
const NOTE_MS = 10_000;

/**
 * Values kept for one conversation, as a file of `"key"<tab>value` lines in which the last line for a key counts.
 * Appends from parallel calls need no lock, and a process without the engine needs no database. Nothing here throws:
 * where the file cannot be written, values last for this event only.
 */
export class ConversationState {
  /** Why the last write failed. */
  fault: unknown;
  readonly #host: Host;
  readonly #file: string | undefined;
  #text: string | undefined;

  /** Without a conversation, nothing is stored. */
  constructor(host: Host, conversation: string | undefined) {
    this.#host = host;
    const name = /^[a-z0-9_-]{1,80}$/.test(conversation ?? '') ? conversation : fingerprint(conversation ?? '');
    this.#file = conversation === undefined ? undefined : dataPath(host, FOLDER, `${name}.log`);
  }

  /** A value that does not fit is damaged, and counts as none. */
  get<T = unknown>(key: string, fits?: is.Shape<T>): T | undefined {
    const text = this.#read();
    const value = valueAt(text, linesOf(text, key).at(-1) ?? -1);
    return !fits || fits(value) ? (value as T) : undefined;
  }

  /** The value must be JSON, and hold no secret. `undefined` removes it. False if it could not be stored. */
  set(key: string, value: unknown): boolean {
    const line = lineStart(key) + JSON.stringify(value ?? null);
    if (this.#text !== undefined) this.#text += line;
    if (this.#file === undefined) this.#text ??= line;
    else {
      try {
        append(this.#file, line);
      } catch (error) {
        this.fault = error;
        this.#text ??= this.#read() + line;
        return false;
      }
    }
    return true;
  }

  /** Adds a note that is kept for some seconds, beside any others under its key. */
  note<T extends { at: number }>(key: string, note: T): void {
    this.set(NOTE + key, note);
  }

  /** In the order that every process sees them. */
  notes<T>(key: string, fits: is.Shape<T>): T[] {
    const text = this.#read();
    return linesOf(text, NOTE + key)
      .map((start) => valueAt(text, start))
      .filter(fits);
  }

  /** Forgets what was read, to see what parallel calls have stored since. */
  refresh(): void {
    if (this.#file !== undefined && !this.fault) this.#text = undefined;
  }

  /** Drops overwritten lines once they make up most of the file. */
  compact(): void {
    if (this.#file === undefined || this.fault) return;
    if (this.#read().length < COMPACT_BYTES + 2 * (this.get('compacted', is.number) ?? 0)) return;
    this.refresh();
    const live = new Map<string, string>();
    const lines = this.#read().split('\n');
    for (const [i, line] of lines.entries()) {
      const key = line.slice(0, line.indexOf('\t'));
      const value = valueAt(`\n${line}`, 0) as { at: number } | undefined;
      if (value === undefined) live.delete(key);
      else if (!key.startsWith(`"${NOTE}`)) live.set(key, line);
      else if (lines.length - i < NOTE_LINES && this.#host.now() - value.at < NOTE_MS) live.set(String(i), line);
    }
    const text = `\n${[...live.values()].join('\n')}`;
    writePrivate(this.#file, `${text}${lineStart('compacted')}${text.length}`);
  }

  #read(): string {
    try {
      this.#text ??= this.#file === undefined ? '' : fs.readFileSync(this.#file, 'utf8');
    } catch {
      this.#text = '';
    }
    return this.#text;
  }
}

const lineStart = (key: string) => `\n${JSON.stringify(key)}\t`;

/** Where each line for this key starts. Searching forwards is several times faster than `lastIndexOf`. */
function linesOf(text: string, key: string): number[] {
  const [start, found] = [lineStart(key), [] as number[]];
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) found.push(at);
  return found;
}

function valueAt(text: string, start: number): unknown {
  if (start < 0) return undefined;
  const end = text.indexOf('\n', start + 1);
  try {
    return JSON.parse(text.slice(text.indexOf('\t', start) + 1, end < 0 ? undefined : end)) ?? undefined;
  } catch {
    // A line cut short by a full disk.
    return undefined;
  }
}

function append(file: string, line: string): void {
  const write = () => fs.appendFileSync(file, line, { mode: 0o600 }) ?? true;
  if (ifPresent(write)) return;
  makePrivateFolder(path.dirname(file));
  write();
}

export function forgetOldConversations(host: Host): void {
  for (const { name } of listFolder(dataPath(host, FOLDER))) {
    const file = dataPath(host, FOLDER, name);
    const changed = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Number.POSITIVE_INFINITY;
    if (host.now() - changed > KEEP_MS) fs.rmSync(file, { force: true });
  }
}
