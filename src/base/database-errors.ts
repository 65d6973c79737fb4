import fs from 'node:fs';
import path from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import { errorMessage, TackError } from './errors.ts';

/** SQLite's primary result codes. */
const [BUSY, READONLY, IOERR, CORRUPT, FULL, CANTOPEN, NOTADB] = [5, 8, 10, 11, 13, 14, 26];

/** The binding's `all()` gives only SQLite's message. */
const BY_MESSAGE: Record<string, number> = {
  'database is locked': BUSY,
  'attempt to write a readonly database': READONLY,
  'disk I/O error': IOERR,
  'database disk image is malformed': CORRUPT,
  'database or disk is full': FULL,
};

const resultCode = (error: unknown): number =>
  error instanceof TackError
    ? resultCode(error.cause)
    : ((error as { errcode?: number } | undefined)?.errcode ?? BY_MESSAGE[errorMessage(error)] ?? 0) & 0xff;

export const isBusy = (error: unknown) => resultCode(error) === BUSY;

export const isCorrupt = (error: unknown) => [CORRUPT, NOTADB].includes(resultCode(error));

export const damagedDatabase = (file: string, cause: unknown) =>
  new TackError(`${file} is damaged (${errorMessage(cause)}).`, {
    hint: 'Run `tack daemon repair`, which saves what can be read and keeps the damaged file.',
    cause,
  });

/** SQLite's own errors name no file and no way on. A mistake in a statement is left as it is. */
export function explained(error: unknown, file: string): unknown {
  const code = resultCode(error);
  const said = (what: string, hint: string) =>
    new TackError(`${what} (${errorMessage(error)}).`, { hint, cause: error });
  if (code === BUSY) return said(`Another process is holding ${file}`, 'Try again when it has finished.');
  if (isCorrupt(error)) return damagedDatabase(file, error);
  if (![READONLY, IOERR, FULL, CANTOPEN].includes(code)) return error;
  // On a full disk, failing to grow the shared-memory file is reported as any other I/O error.
  const isFull = code === FULL || (fs.existsSync(file) && fs.statfsSync(path.dirname(file)).bavail === 0);
  if (isFull) return said(`The disk is full, so ${file} cannot be written`, 'Free some space and try again.');
  return said(`${file} cannot be written`, 'Make it and its folder writable, or point TACK_HOME somewhere that is.');
}

/** The native classes' methods are read-only, so they cannot be shadowed by assignment. */
const wrap = <Owner extends object>(owner: Owner, methods: object) =>
  Object.defineProperties(owner, Object.getOwnPropertyDescriptors(methods));

/** Has every error of this connection and its statements explained. */
export function explainErrorsOf(db: Sqlite.DatabaseSyncInstance, file: string): void {
  const explaining =
    <Args extends unknown[], Result>(owner: object, method: (...args: Args) => Result) =>
    (...args: Args) => {
      try {
        return method.apply(owner, args);
      } catch (error) {
        throw explained(error, file);
      }
    };
  const prepare = explaining(db, db.prepare);
  wrap(db, {
    exec: explaining(db, db.exec),
    prepare(sql: string) {
      const statement = prepare(sql);
      const { run, get, all } = statement;
      return wrap(statement, {
        run: explaining(statement, run),
        get: explaining(statement, get),
        all: explaining(statement, all),
      });
    },
  });
}
