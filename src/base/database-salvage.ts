import fs from 'node:fs';
import { connect, type Database, removeDatabase, transaction } from './database.ts';
import { isCorrupt } from './database-errors.ts';
import { errorMessage, TackError, unlessItFails } from './errors.ts';
import { ifPresent } from './files.ts';
import { parseAs } from './rows.ts';
import { asideName } from './stored.ts';

const BUSY_MS = 10_000;
const LAST_ID = 2 ** 31;

type Row = Record<string, string | number | null>;
type Records = Record<string, (value: unknown) => value is unknown>;

/** A database whose rows cannot be made again. */
export interface Salvageable {
  file: string;
  /** By table, the columns that hold a JSON record. A row is left out where one does not fit. */
  records: Record<string, Records>;
  /** Makes an empty one. */
  create(file: string): unknown;
  /** Makes what was saved agree with itself. Returns what the user has to see to. */
  mend(file: string): string[] | Promise<string[]>;
}

/** What is wrong with a database, if anything. Only a `thorough` look compares indexes with their tables. */
export function damageOf(file: string, { thorough = false } = {}): string | undefined {
  if (!fs.existsSync(file)) return undefined;
  const db = connect(file, BUSY_MS);
  try {
    const [report] = Object.values(db.prepare(`PRAGMA ${thorough ? 'integrity' : 'quick'}_check(1)`).get() as object);
    return report === 'ok' ? undefined : report.replace(/^.*\n/, '');
  } catch (error) {
    if (isCorrupt(error)) return errorMessage((error as Error).cause);
    throw error;
  } finally {
    db.close();
  }
}

/** Every row that can be read, in order. After a bad page it tries the next ids, in steps that grow with the gap. */
function* readableRows(db: Database, table: string, columns: string[]): Generator<Row> {
  const sql = `SELECT rowid AS _id, ${columns.join()} FROM ${table} NOT INDEXED WHERE rowid >= ? ORDER BY rowid`;
  const statement = unlessItFails(() => db.prepare(sql));
  for (let next = 0, gap = 0; statement && next + gap < LAST_ID; gap += Math.ceil((gap + 1) / 1000)) {
    try {
      for (const { _id, ...row } of statement.iterate(next + gap) as Iterable<Row>) {
        // A damaged id may be anything, and must not turn the search back or end it.
        if (Number(_id) >= next + gap && Number(_id) < LAST_ID) [next, gap] = [Number(_id) + 1, 0];
        yield row;
      }
      return;
    } catch (error) {
      if (!isCorrupt(error) && (error as { errcode?: number }).errcode) throw error;
    }
  }
}

const all = (db: Database, sql: string) => db.prepare(sql).all() as Row[];
const versionOf = (db: Database) => Number(all(db, 'PRAGMA user_version')[0]?.user_version);

const isSound = (row: Row, records: Records = {}) =>
  Object.entries(records).every(([column, fits]) => parseAs(String(row[column]), fits) !== undefined);

/** Whether the file, an index or a record in it is damaged. */
export function needsSalvage({ file, records }: Salvageable): boolean {
  if (!fs.existsSync(file)) return false;
  if (damageOf(file, { thorough: true })) return true;
  const db = connect(file, BUSY_MS);
  try {
    for (const [table, columns] of Object.entries(records)) {
      for (const row of readableRows(db, table, Object.keys(columns))) if (!isSound(row, columns)) return true;
    }
    return false;
  } finally {
    db.close();
  }
}

function copyRows(from: Database, to: Database, records: Salvageable['records']): void {
  for (const { name } of all(to, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`)) {
    const columns = all(to, `PRAGMA table_info(${name})`).map((column) => String(column.name));
    const insert = to.prepare(`INSERT OR IGNORE INTO ${name} (${columns.join()}) VALUES (${columns.map(() => '?')})`);
    for (const row of readableRows(from, String(name), columns)) {
      if (isSound(row, records[String(name)])) insert.run(...Object.values(row));
    }
  }
  // So that the number of a lost row is not given out again.
  for (const { name = null, seq = null } of readableRows(from, 'sqlite_sequence', ['name', 'seq'])) {
    to.prepare('UPDATE sqlite_sequence SET seq = max(seq, CAST(? AS INTEGER)) WHERE name = ?').run(seq, name);
  }
}

/** By a copy, since a closed connection keeps its file and its log until its statements are collected. */
function putInPlace(fresh: string, file: string): void {
  const db = connect(fresh, BUSY_MS);
  const [checkpoint] = all(db, 'PRAGMA wal_checkpoint(TRUNCATE)');
  db.close();
  if (checkpoint?.busy) throw new TackError(`Another process is holding ${fresh}.`, { hint: 'Try again.' });
  const copy = `${fresh}.copy`;
  fs.copyFileSync(fresh, copy);
  const handle = fs.openSync(copy, 'r+');
  fs.fsyncSync(handle);
  fs.closeSync(handle);
  for (const suffix of ['-wal', '-shm']) fs.rmSync(file + suffix, { force: true });
  fs.renameSync(copy, file);
  removeDatabase(fresh);
}

/** Replaces a damaged database with one that holds its readable rows, and keeps its bytes. Nobody may be using it. */
export async function salvage({
  file,
  records,
  create,
  mend,
}: Salvageable): Promise<{ kept: string; notes: string[] }> {
  const [kept, fresh] = [asideName(file), `${file}.new`];
  for (const suffix of ['', '-wal']) ifPresent(() => fs.copyFileSync(file + suffix, kept + suffix));
  removeDatabase(fresh);
  await create(fresh);
  const [from, to] = [connect(file, BUSY_MS), connect(fresh, BUSY_MS)];
  try {
    // With this, SQLite reads a file that was cut short, and the sound parts of a damaged schema.
    from.enableDefensive(false);
    unlessItFails(() => from.exec('PRAGMA writable_schema = ON'));
    if (unlessItFails(() => versionOf(from) > versionOf(to))) {
      throw new TackError(`${file} was written by a newer tackroom.`, { hint: 'Upgrade tackroom.' });
    }
    transaction(to, () => copyRows(from, to, records));
  } finally {
    for (const db of [from, to]) db.close();
  }
  const notes = await mend(fresh);
  putInPlace(fresh, file);
  return { kept, notes };
}
