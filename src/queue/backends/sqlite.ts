import { openDatabase, statementsOf } from '../../base/database.ts';
import type { Host } from '../../base/host.ts';
import { inTurn, type News, type Queue, type Transaction, tables, type Value } from './queue.ts';

const LINE = `
  CREATE TABLE line (task INTEGER PRIMARY KEY, label TEXT NOT NULL, priority INTEGER NOT NULL, due REAL NOT NULL);
  CREATE INDEX line_in_order ON line (label, priority DESC, task, due);`;

export function openSqlite(host: Host, file: string): Queue {
  const db = openDatabase(file, [tables('INTEGER PRIMARY KEY AUTOINCREMENT') + LINE]);
  // A task that was accepted must outlive a power cut.
  db.exec('PRAGMA synchronous = FULL');
  const prepared = statementsOf(db);
  const listeners: ((news: News) => void)[] = [];
  // There is one connection, so a read must not fall inside another caller's transaction.
  const turn = inTurn();

  async function query<Row>(sql: string, ...values: Value[]): Promise<Row[]> {
    return prepared(sql).all(...values) as Row[];
  }

  async function transact<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    db.exec('BEGIN IMMEDIATE');
    const now = host.now();
    const announced = new Set<News>();
    try {
      const result = await work({
        now,
        query,
        async offer({ id, label, priority, notBefore }) {
          await query('INSERT OR REPLACE INTO line VALUES (?, ?, ?, ?)', id, label, priority, notBefore);
        },
        async take(label, limit) {
          const first = 'SELECT task FROM line WHERE label = ? AND due <= ? ORDER BY priority DESC, task LIMIT ?';
          const ids = (await query<{ task: number }>(first, label, now, limit)).map(({ task }) => task);
          for (const id of ids) await query('DELETE FROM line WHERE task = ?', id);
          return ids;
        },
        announce: (news) => void announced.add(news),
      });
      db.exec('COMMIT');
      for (const news of announced) for (const listener of listeners) listener(news);
      return result;
    } catch (error) {
      if (db.isTransaction) db.exec('ROLLBACK');
      throw error;
    }
  }

  return {
    shared: false,
    now: async () => host.now(),
    query: (sql, ...values) => turn(() => query(sql, ...values)),
    transaction: (work) => turn(() => transact(work)),
    transactionIfFree: (work) => turn(() => transact(work)),
    onAnnounce: async (listener) => void listeners.push(listener),
    close: () => turn(() => db.close()),
  };
}
