import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage, TackError } from '../base/errors.ts';
import { adoptDeliveries, UNDELIVERED } from './attempts.ts';
import type { Queue, Transaction } from './backends/queue.ts';
import type { Fence } from './fence.ts';
import type { Claim, Delivery, Task, WorkerInfo } from './model.ts';
import { claimsWhere, getTask, saveTask } from './store.ts';

const RECORD_TRIES = 60;

/** Delivers the results of ended tasks, outside the worker's slots. What a dead worker still owed is taken over. */
export function courier(
  queue: Queue,
  send: (claim: Claim, target: string, fence: Fence) => Promise<Delivery | undefined>,
  log: (message: string) => void,
) {
  const underWay = new Map<number, Promise<void>>();

  async function record({ id, holder }: Task, position: number, delivery: Delivery): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await queue.transaction(async (tx) => {
          const { task } = await getTask(tx, id);
          if (task.holder !== holder || !task.deliveries) return;
          task.deliveries[position] = delivery;
          const isDone = task.deliveries.every(({ state }) => state !== 'pending');
          await saveTask(tx, { ...task, holder: isDone ? undefined : holder });
        });
      } catch (error) {
        if (tries === RECORD_TRIES) throw error;
        await sleep(1000);
      }
    }
  }

  async function deliver(claim: Claim, fence: Fence): Promise<void> {
    for (const [position, target] of claim.job.deliver.entries()) {
      if (claim.task.deliveries?.[position]?.state !== 'pending') continue;
      const delivery = await send(claim, target, fence);
      if (!delivery) return;
      await record(claim.task, position, delivery);
    }
  }

  return {
    underWay: () => underWay.size,
    idle: () => Promise.all(underWay.values()),
    /** Starts on all that this worker owes. */
    async catchUp(worker: WorkerInfo, fence: Fence): Promise<void> {
      const orphans = await queue.query('SELECT id FROM tack_tasks WHERE holder = ? LIMIT 1', UNDELIVERED);
      if (orphans.length > 0) await queue.transaction((tx) => adoptDeliveries(tx, worker));
      const busy = new Set(underWay.keys());
      for (const claim of await claimsWhere(queue, `holder = ? AND state <> 'running'`, worker.id)) {
        const { id } = claim.task;
        if (busy.has(id)) continue;
        const done = deliver(claim, fence).catch((error) => log(`queue: task ${id}: ${errorMessage(error)}`));
        underWay.set(
          id,
          done.finally(() => underWay.delete(id)),
        );
      }
    },
  };
}

/** Has the deliveries that failed tried again, without running the task again. */
export async function redeliver(tx: Transaction, id: number): Promise<Task> {
  const { task } = await getTask(tx, id);
  if (task.holder || !task.deliveries?.some(({ state }) => state === 'failed')) {
    throw new TackError(`Task ${id} has no failed delivery to try again.`, {
      hint: `\`tack task show ${id}\` lists its deliveries.`,
    });
  }
  const deliveries = task.deliveries.map(
    (each): Delivery => (each.state === 'failed' ? { to: each.to, state: 'pending' } : each),
  );
  tx.announce('orders');
  return saveTask(tx, { ...task, deliveries, holder: UNDELIVERED });
}
