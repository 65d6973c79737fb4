import fs from 'node:fs';
import { isBusy, setDatabaseAside } from '../../base/database.ts';
import { isCorrupt } from '../../base/database-errors.ts';
import { TackError } from '../../base/errors.ts';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import { dequeue, queuedNames, readQueued } from './queue.ts';
import type { LogFilter, LoggedEvent } from './record.ts';
import { EventStore } from './store.ts';

export const logFile = (host: Host) => dataPath(host, 'log/events.db');

const BATCH = 500;
const PRUNE_STEPS = 4;
/** Writers hold the database for a few milliseconds. Events that cannot get in wait safely in the queue. */
const BUSY_MS = 1000;

/** The connection stays open between events, for as long as the file is the same one. */
let current: { file: string; inode: number | undefined; store: EventStore } | undefined;

const inodeOf = (file: string) => fs.statSync(file, { throwIfNoEntry: false })?.ino;

function storeOf(host: Host): EventStore {
  const file = logFile(host);
  if (current?.file === file && current.inode === inodeOf(file)) return current.store;
  closeLog();
  const store = new EventStore(file, BUSY_MS);
  current = { file, inode: inodeOf(file), store };
  return store;
}

export function closeLog(): void {
  current?.store.db.close();
  current = undefined;
}

let repair: TackError | undefined;

/** Says, once, that this process had to replace the database. Any reader may be the one that finds the damage. */
export function takeRepairNotice(): TackError | undefined {
  const notice = repair;
  repair = undefined;
  return notice;
}

/** Runs work on the database. A damaged one is set aside, and the work is done on a new one. */
function withStore<T>(host: Host, work: (store: EventStore) => T): T {
  try {
    return work(storeOf(host));
  } catch (error) {
    if (!isCorrupt(error)) throw error;
    closeLog();
    const hint = `The old one is kept as ${setDatabaseAside(logFile(host))}.`;
    repair = new TackError('the event log was damaged, so a new one was started.', { hint });
    return work(storeOf(host));
  }
}

/** Moves waiting events into the database, and keeps that within its bounds. Returns whether all are in. */
export function flushLog(host: Host, waitMs = BUSY_MS): boolean {
  const names = queuedNames(host);
  try {
    for (let from = 0; from < names.length; from += BATCH) {
      const events = names.slice(from, from + BATCH).flatMap((name) => {
        const event = readQueued(host, name);
        return event ? [[name, event] as const] : [];
      });
      const store = (into: EventStore) => {
        into.db.exec(`PRAGMA busy_timeout = ${waitMs}`);
        into.insert(events);
        for (let step = 0; step < PRUNE_STEPS && into.prune(host.now()); step++);
      };
      withStore(host, store);
      for (const [name] of events) dequeue(host, name);
    }
    return true;
  } catch (error) {
    if (isBusy(error)) return false;
    throw error;
  }
}

/** Logged events, oldest first, up to the one that a hook answered a moment ago. */
export function readLog(host: Host, filter: LogFilter = {}): LoggedEvent[] {
  return queryLog(host, (store) => store.select(filter)) ?? [];
}

/** For a query of your own on the `events` table. `undefined` when nothing was ever logged. */
export function queryLog<T>(host: Host, read: (store: EventStore) => T) {
  flushLog(host);
  return fs.existsSync(logFile(host)) ? withStore(host, read) : undefined;
}
