import fs from 'node:fs';
import path from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import { explainErrorsOf, explained, isBusy } from './database-errors.ts';
import { TackError, unlessItFails } from './errors.ts';
import { makePrivateFolder } from './files.ts';
import { sqlite } from './sqlite.ts';
import { setAside } from './stored.ts';

const CHECKPOINT_MS = 200;

export { isBusy };
export type Database = Sqlite.DatabaseSyncInstance;

export function connect(file: string, busyTimeoutMs: number): Database {
  const { DatabaseSync } = sqlite();
  if (file !== ':memory:') makePrivateFolder(path.dirname(file));
  try {
    const db = new DatabaseSync(file, { timeout: busyTimeoutMs });
    explainErrorsOf(db, file);
    return db;
  } catch (error) {
    throw explained(error, file);
  }
}

/**
 * Opens a database that many processes share. Its format version is the number of migrations applied, so only ever
 * append to `migrations`.
 */
export function openDatabase(file: string, migrations: readonly string[], busyTimeoutMs = 10_000): Database {
  const db = connect(file, busyTimeoutMs);
  const version = () => (db.prepare('PRAGMA user_version').get() as { user_version: number }).user_version;
  try {
    if (version() > migrations.length) {
      throw new TackError(`${file} was written by a newer tackroom.`, { hint: 'Upgrade tackroom.' });
    }
    if (version() < migrations.length) {
      useWriteAheadLog(db, busyTimeoutMs);
      transaction(db, () => {
        for (const migration of migrations.slice(version())) db.exec(migration);
        db.exec(`PRAGMA user_version = ${migrations.length}`);
      });
    }
    db.exec('PRAGMA synchronous = NORMAL');
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Prepares each statement on its first use, as a command needs few of a module's. */
export function statementsOf(db: Database) {
  const statements = new Map<string, ReturnType<Database['prepare']>>();
  return (sql: string) => {
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
}

export function transaction<T>(db: Database, work: () => T): T {
  db.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    if (db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}

/**
 * Moves all that is in the write-ahead log into the file itself. SQLite silently drops a damaged log, and our connections
 * seldom get to do this as they close. If it cannot be done now, the rows are still in the log.
 */
export function checkpoint(file: string): void {
  unlessItFails(() => {
    if (fs.statSync(`${file}-wal`).size === 0) return;
    const db = connect(file, CHECKPOINT_MS);
    try {
      db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } finally {
      db.close();
    }
  });
}

export function removeDatabase(file: string): void {
  for (const suffix of ['-wal', '-shm', '']) fs.rmSync(file + suffix, { force: true });
}

/** Makes way for a new database. Returns where the damaged one is kept. */
export function setDatabaseAside(file: string): string {
  const kept = setAside(file);
  removeDatabase(file);
  return kept;
}

// SQLite does not apply the busy timeout to this switch, and two first openers can collide on it.
function useWriteAheadLog(db: Database, timeoutMs: number): void {
  for (let waited = 0; ; waited += 10) {
    try {
      db.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || waited >= timeoutMs) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}
