import type { Host } from '../base/host.ts';
import { listWorkers } from './attempts.ts';
import type { Queue } from './backends/queue.ts';
import { databaseUrl, hasLocalQueue, withQueue } from './open.ts';
import { countTasks, isPaused, listTasks, readLog, tasksById } from './store.ts';
import { titleOf } from './tasks.ts';
import { listTriggers } from './triggers/store.ts';

async function schedulesIn(queue: Queue) {
  const schedules = await listTriggers(queue, 'cron');
  const lasts = await tasksById(
    queue,
    schedules.flatMap(({ lastTask }) => lastTask ?? []),
  );
  return schedules.map(({ name, state, when, timezone, next, job, lastTask }) => ({
    ...{ name, state, when, timezone, nextAt: next, title: titleOf(job.text) },
    last: lasts.find(({ id }) => id === lastTask),
  }));
}

/** What a dashboard shows of the queue. `undefined` if there has never been one. */
export async function queueOverview(host: Host, { limit = 50 } = {}) {
  if (!databaseUrl(host) && !hasLocalQueue(host)) return undefined;
  return withQueue(host, async (queue) => ({
    shared: queue.shared,
    paused: await isPaused(queue),
    counts: await countTasks(queue),
    tasks: await listTasks(queue, { limit }),
    schedules: await schedulesIn(queue),
    workers: queue.shared ? await listWorkers(queue, await queue.now()) : [],
  }));
}

/** What a task's attempts printed, on whichever machines they ran. Redacted, but to be escaped where it is shown. */
export const taskLog = (host: Host, id: number) => withQueue(host, (queue) => readLog(queue, id));
