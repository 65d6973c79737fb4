import { setTimeout as sleep } from 'node:timers/promises';
import { connect, isBusy } from './database.ts';
import { TackError } from './errors.ts';

/**
 * Takes a lock across processes and returns its release, or `undefined` if another holds it. SQLite's file lock is
 * used because the kernel drops it when the holder dies: there is never a stale lock to guess about.
 */
export function tryLock(file: string): (() => void) | undefined {
  const db = connect(file, 0);
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return () => db.close();
  } catch (error) {
    db.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

const POLL_MS = 20;

export async function withLock<T>(file: string, work: () => T | Promise<T>, timeoutMs = 60_000): Promise<T> {
  for (let waited = 0; waited <= timeoutMs; waited += POLL_MS) {
    const release = tryLock(file);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    await sleep(POLL_MS);
  }
  throw new TackError(`Another tack process has held ${file} for ${timeoutMs / 1000} s.`, {
    hint: 'Wait for it to finish, then try again.',
  });
}
