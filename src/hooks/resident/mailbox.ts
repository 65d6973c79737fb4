import fs from 'node:fs';
import path from 'node:path';
import { unlessItFails } from '../../base/errors.ts';
import { parsePlainJson } from '../../base/json.ts';
import { MAILBOX_FILE } from './protocol.ts';

/** How long a launcher that got in just before the closing has to finish. */
const LAST_CALL_MS = 5000;

let closed = 0;

/**
 * A file into which one launcher copies its payload. It has a folder to itself, because a shell creates a missing file
 * but cannot create a missing folder: once that is renamed, launchers go the usual way.
 */
export class Mailbox {
  #folder: string;
  #watcher: fs.FSWatcher | undefined;
  #isOpen = true;
  readonly #deliver: (payload: string) => void;

  constructor(folder: string, deliver: (payload: string) => void) {
    const draft = `${folder}.new`;
    this.#folder = folder;
    this.#deliver = deliver;
    // Launchers must not find it unless it is watched.
    fs.mkdirSync(draft, { recursive: true });
    fs.writeFileSync(path.join(draft, MAILBOX_FILE), '', { mode: 0o600 });
    this.#watcher = fs.watch(path.join(draft, MAILBOX_FILE), () => this.collect());
    fs.renameSync(draft, folder);
  }

  /** Delivers the payload if all of it is there. At the `end`, whatever there is. */
  collect(end = false): void {
    if (!this.#watcher) return;
    const payload = unlessItFails(() => fs.readFileSync(path.join(this.#folder, MAILBOX_FILE), 'utf8')) ?? '';
    if (!end && !(payload.trimEnd().endsWith('}') && parsePlainJson(payload))) return;
    this.#watcher.close();
    this.#watcher = undefined;
    if (payload) this.#deliver(payload);
    this.close();
    unlessItFails(() => fs.rmSync(this.#folder, { recursive: true }));
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    const aside = `${this.#folder}.${++closed}`;
    unlessItFails(() => fs.renameSync(this.#folder, aside));
    this.#folder = aside;
    if (this.#watcher) setTimeout(() => this.collect(true), LAST_CALL_MS).unref();
  }
}
