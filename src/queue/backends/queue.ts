export type Value = string | number | null;

/** Runs SQL that SQLite and PostgreSQL both take, with `?` for each value. */
export interface Reader {
  query<Row>(sql: string, ...values: Value[]): Promise<Row[]>;
}

export interface Offer {
  id: number;
  label: string;
  priority: number;
  notBefore: number;
}

/** `work` is a task in line. `orders` is a pause, a cancel or a delivery to make. */
export type News = 'work' | 'orders';

export interface Transaction extends Reader {
  now: number;
  /** Puts a task in line. */
  offer(task: Offer): Promise<void>;
  /** Takes tasks that are due out of line: highest priority first, then oldest. */
  take(label: string, limit: number): Promise<number[]>;
  /** Wakes the workers once this commits. */
  announce(news: News): void;
}

/** All that differs between one machine and many. Every rule about tasks is written once, above this. */
export interface Queue extends Reader {
  /** Other machines use it too. */
  shared: boolean;
  /** The one clock that all workers go by. */
  now(): Promise<number>;
  /** All or nothing, and one at a time across all processes. */
  transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
  /** The same, but `undefined` where it would have to wait for another machine. */
  transactionIfFree<T>(work: (tx: Transaction) => Promise<T>): Promise<T | undefined>;
  /** A hint only: it may be missed, so workers also poll. */
  onAnnounce(listener: (news: News) => void): Promise<void>;
  close(): Promise<void>;
}

export const marks = (values: readonly unknown[]) => values.map(() => '?').join(', ');

/** Runs what it is given one after another. */
export function inTurn() {
  let last: Promise<unknown> = Promise.resolve();
  return <T>(work: () => T | Promise<T>): Promise<T> => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

/** The first stored format. Each back end adds later changes as migrations. `serial` is a rising primary key. */
export const tables = (serial: string) =>
  `CREATE TABLE tack_tasks (
     id ${serial}, state TEXT NOT NULL, label TEXT NOT NULL, due DOUBLE PRECISION NOT NULL, holder TEXT,
     source TEXT, created DOUBLE PRECISION NOT NULL, data TEXT NOT NULL, job TEXT NOT NULL
   );
   CREATE INDEX tack_tasks_by_state ON tack_tasks (state, id);
   CREATE INDEX tack_tasks_due ON tack_tasks (label, due) WHERE state = 'queued';
   CREATE INDEX tack_tasks_by_holder ON tack_tasks (holder) WHERE holder IS NOT NULL;
   CREATE INDEX tack_tasks_by_source ON tack_tasks (source, created) WHERE source IS NOT NULL;
   CREATE TABLE tack_edges (parent INTEGER NOT NULL, child INTEGER NOT NULL, PRIMARY KEY (parent, child));
   CREATE TABLE tack_keys (key TEXT PRIMARY KEY, task INTEGER NOT NULL);
   CREATE TABLE tack_logs (id ${serial}, task INTEGER NOT NULL, text TEXT NOT NULL);
   CREATE INDEX tack_logs_by_task ON tack_logs (task, id);
   CREATE TABLE tack_triggers (id TEXT PRIMARY KEY, due DOUBLE PRECISION, data TEXT NOT NULL);
   CREATE TABLE tack_history (id ${serial}, source TEXT NOT NULL, data TEXT NOT NULL);
   CREATE INDEX tack_history_by_source ON tack_history (source, id);
   CREATE TABLE tack_workers (id TEXT PRIMARY KEY, expires DOUBLE PRECISION NOT NULL, data TEXT NOT NULL);
   CREATE TABLE tack_flags (name TEXT PRIMARY KEY);`;
