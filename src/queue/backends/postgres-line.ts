import type pg from 'pg';
import { type Db, PgBoss } from 'pg-boss';
import { DAY_MS } from '../../base/time.ts';
import type { Offer } from './queue.ts';

const TEN_YEARS_IN_SECONDS = 315_360_000;

const through = (client: pg.Pool | pg.PoolClient): { db: Db } => ({
  db: { executeSql: (text, values) => client.query(text, values) },
});

export type Line = Awaited<ReturnType<typeof openLine>>;

/** pg-boss keeps the line of ready tasks, in one of its queues for each label. */
export async function openLine(pool: pg.Pool) {
  const boss = new PgBoss({
    ...through(pool),
    schema: 'tack_boss',
    schedule: false,
    registerInstance: false,
    openTelemetry: { enabled: false },
  });
  // Its upkeep tries again by itself.
  boss.on('error', () => {});
  await boss.start();
  const made = new Set<string>();

  async function queueFor(label: string): Promise<string> {
    if (!made.has(label)) await boss.createQueue(label, { retentionSeconds: TEN_YEARS_IN_SECONDS });
    made.add(label);
    return label;
  }

  return {
    async add(client: pg.PoolClient, label: string, offers: Offer[], now: number): Promise<void> {
      // Of jobs that come together, pg-boss takes the earliest start first. So those that are due start in order.
      const jobs = offers
        .toSorted((a, b) => a.id - b.id)
        .map(({ id, priority, notBefore }, position) => ({
          ...{ data: { id }, priority },
          startAfter: new Date(notBefore > now ? notBefore : now - DAY_MS + position).toISOString(),
        }));
      if (jobs.length > 0) await boss.insert(await queueFor(label), jobs, through(client));
    },
    async take(client: pg.PoolClient, label: string, limit: number): Promise<number[]> {
      const jobs = await boss.fetch<{ id: number }>(await queueFor(label), { ...through(client), batchSize: limit });
      const taken = jobs.map(({ id }) => id);
      if (taken.length > 0) await boss.deleteJob(label, taken, through(client));
      return jobs.map(({ data }) => data.id);
    },
    close: () => boss.stop({ graceful: false }),
  };
}
