import pg from 'pg';
import { errorCode, errorMessage, TackError } from '../../base/errors.ts';
import type { Line } from './postgres-line.ts';
import { inTurn, type News, type Offer, type Queue, type Reader, type Transaction, tables } from './queue.ts';

const CHANNEL = 'tack_queue';
const CLOCK = 'floor(extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now';
/**
 * The timeout frees the lock from a worker that froze or lost its network while holding it. Without sorts, pg-boss takes
 * tasks in the order of its index, where a sort would shuffle those that came together.
 */
const BEGIN = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL enable_sort = off;
  SET LOCAL jit = off`;
const LOCKS = { wait: 'pg_advisory_xact_lock(1952539499)', try: 'pg_try_advisory_xact_lock(1952539499)' };
const UNDEFINED_TABLE = '42P01';
const RELISTEN_MS = 1000;
/** The stored format's version is the length of this list, so only ever append. */
const MIGRATIONS = [
  tables('INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY'),
  'CREATE TABLE tack_offers (label TEXT NOT NULL, offer TEXT NOT NULL); CREATE INDEX ON tack_offers (label)',
];

function readerOf(db: pg.Pool | pg.PoolClient): Reader {
  return {
    async query(sql, ...values) {
      let position = 0;
      const numbered = sql.replaceAll('?', () => `$${++position}`);
      return (await db.query(numbered, values)).rows;
    },
  };
}

/** Calls `listener` on news, and after each gap in which some may have been missed. Returns what ends it. */
async function listen(settings: pg.ClientConfig, listener: (news: News) => void): Promise<() => Promise<void>> {
  let client!: pg.Client;
  let timer: NodeJS.Timeout | undefined;
  async function connect(): Promise<void> {
    client = new pg.Client(settings).on('error', () => {});
    client.on('notification', ({ payload }) => listener(payload === 'work' ? 'work' : 'orders'));
    client.once('end', () => {
      timer = setTimeout(
        () =>
          connect().then(
            () => listener('orders'),
            () => client.end(),
          ),
        RELISTEN_MS,
      ).unref();
    });
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
  }
  await connect().catch(() => client.end());
  return () => {
    clearTimeout(timer);
    return client.removeAllListeners('end').end();
  };
}

/**
 * Only a process that `takes` tasks loads pg-boss, which would be a third of a short command's time. The others leave
 * their offers in a table, and the next worker that looks moves them into its line.
 */
export async function openPostgres(url: string, { takes = false } = {}): Promise<Queue> {
  const settings = {
    ...{ connectionString: url, application_name: 'tackroom', connectionTimeoutMillis: 10_000 },
    // Without these, a connection that went silent is waited on for a quarter of an hour.
    ...{ query_timeout: 60_000, keepAlive: true },
  };
  const pool = new pg.Pool({ ...settings, max: 2 });
  // A dropped idle connection is replaced on the next use, and a failed statement rejects by itself.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const closers: (() => Promise<void>)[] = [];
  const turn = inTurn();
  let line: Line | undefined;

  async function transact<T>(client: pg.PoolClient, lock: string, work: (tx: Transaction) => Promise<T>) {
    const begun = (await client.query(`${BEGIN}; SELECT ${lock} AS locked, ${CLOCK}`)) as unknown as pg.QueryResult[];
    const { locked, now } = begun.at(-1)?.rows[0] ?? {};
    const offers: Offer[] = [];
    const announced = new Set<News>();
    const tx: Transaction = {
      ...readerOf(client),
      now,
      offer: async ({ id, label, priority, notBefore }) => void offers.push({ id, label, priority, notBefore }),
      async take(label, limit) {
        if (!line) throw new Error('This connection was not opened to take tasks.');
        await storeOffers();
        const sql = 'DELETE FROM tack_offers WHERE label = ? RETURNING offer';
        const arrived = (await tx.query<{ offer: string }>(sql, label)).map(({ offer }) => JSON.parse(offer));
        await line.add(client, label, arrived, tx.now);
        return line.take(client, label, limit);
      },
      announce: (news) => void announced.add(news),
    };
    async function storeOffers(): Promise<void> {
      const sql = `INSERT INTO tack_offers SELECT value->>'label', value FROM json_array_elements(?)`;
      if (offers.length > 0) await tx.query(sql, JSON.stringify(offers.splice(0)));
    }
    const result = locked === false ? undefined : await work(tx);
    await storeOffers();
    await client.query([...[...announced].map((news) => `NOTIFY ${CHANNEL}, '${news}'`), 'COMMIT'].join(';'));
    return result;
  }

  const withLock = <T>(lock: string, work: (tx: Transaction) => Promise<T>) =>
    turn(async () => {
      const client = await pool.connect();
      try {
        const result = await transact(client, lock, work);
        client.release();
        return result;
      } catch (error) {
        // Closing the connection rolls back, and unlike a ROLLBACK it needs no answer.
        client.release(true);
        throw error;
      }
    });

  const queue: Queue = {
    shared: true,
    ...readerOf(pool),
    now: async () => (await pool.query(`SELECT ${CLOCK}`)).rows[0].now,
    transaction: <T>(work: (tx: Transaction) => Promise<T>) => withLock(LOCKS.wait, work) as Promise<T>,
    transactionIfFree: (work) => withLock(LOCKS.try, work),
    onAnnounce: async (listener) => void closers.push(await listen(settings, listener)),
    async close() {
      await Promise.all(closers.map((close) => close()));
      await pool.end();
    },
  };
  try {
    await migrate(queue);
    if (takes) {
      line = await (await import('./postgres-line.ts')).openLine(pool);
      closers.push(line.close);
    }
    return queue;
  } catch (cause) {
    await queue.close().catch(() => {});
    if (cause instanceof TackError) throw cause;
    throw new TackError(
      `The database in TACK_DATABASE_URL cannot be used: ${errorMessage(cause) || errorCode(cause)}`,
      {
        hint: 'Check the address, and that the server is up and lets this user create tables.',
        cause,
      },
    );
  }
}

async function migrate(queue: Queue): Promise<void> {
  const versionIn = async (reader: Reader) =>
    (await reader.query<{ version: number }>('SELECT version FROM tack_version'))[0]?.version ?? 0;
  const found = await versionIn(queue).catch((error) =>
    errorCode(error) === UNDEFINED_TABLE ? 0 : Promise.reject(error),
  );
  if (found > MIGRATIONS.length) {
    throw new TackError('The database in TACK_DATABASE_URL was written by a newer tackroom.', {
      hint: 'Upgrade tackroom.',
    });
  }
  if (found === MIGRATIONS.length) return;
  await queue.transaction(async (tx) => {
    await tx.query('CREATE TABLE IF NOT EXISTS tack_version (version INTEGER NOT NULL)');
    for (const step of MIGRATIONS.slice(await versionIn(tx))) await tx.query(step);
    await tx.query('DELETE FROM tack_version');
    await tx.query('INSERT INTO tack_version VALUES (?)', MIGRATIONS.length);
  });
}
