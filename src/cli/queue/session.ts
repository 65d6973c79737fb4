import { checkpoint } from '../../base/database.ts';
import { callDaemon, callIfRunning } from '../../daemon/client.ts';
import { listWorkers } from '../../queue/attempts.ts';
import type { Queue, Transaction } from '../../queue/backends/queue.ts';
import { Refusal } from '../../queue/jobs/consent.ts';
import type { Task } from '../../queue/model.ts';
import { queueFile, withQueue } from '../../queue/open.ts';
import { isPaused } from '../../queue/store.ts';
import type { Terminal } from '../terminal.ts';

class Rehearsed extends Error {}

/** One change to the queue. Under `--dry-run` it is made and rolled back, so the preview is what would happen. */
export async function change<T>(terminal: Terminal, queue: Queue, work: (tx: Transaction) => Promise<T>): Promise<T> {
  let result: T | undefined;
  try {
    await queue.transaction(async (tx) => {
      result = await work(tx);
      if (terminal.dryRun) throw new Rehearsed();
    });
  } catch (error) {
    if (!(error instanceof Rehearsed)) throw error;
  }
  return result as T;
}

/** The same for a change that is rare and meant to last, such as to a schedule. */
export async function lastingChange<T>(terminal: Terminal, queue: Queue, work: (tx: Transaction) => Promise<T>) {
  const result = await change(terminal, queue, work);
  if (!queue.shared && !terminal.dryRun) checkpoint(queueFile(terminal.host));
  return result;
}

/** For commands that add something. */
export const withNewQueue = <T>(terminal: Terminal, work: (queue: Queue) => Promise<T>) =>
  withQueue(terminal.host, work, { creates: !terminal.dryRun });

export function refuseInJob({ host }: Terminal): void {
  if (!host.env.TACK_JOB) return;
  throw new Refusal('Jobs cannot create jobs.', {
    hint: 'Say in your result what should be done. Only a shell job with --allow jobs may use `tack task add`.',
  });
}

export async function warnIfPaused(terminal: Terminal, queue: Queue): Promise<void> {
  if (await isPaused(queue)) terminal.warn('The queue is paused. `tack daemon resume` lets it go on.');
}

/** Sees to it that someone takes these tasks, or says that nobody will. */
export async function getGoing(terminal: Terminal, queue: Queue, tasks: Task[]): Promise<void> {
  const ready = tasks.filter(({ state, holder }) => state === 'queued' || holder);
  if (terminal.dryRun || ready.length === 0) return;
  if (!queue.shared) await callDaemon(terminal.host, 'queue.wake');
  else {
    const served = (await listWorkers(queue, await queue.now())).flatMap(({ labels }) => labels);
    for (const label of new Set(ready.map((task) => task.label).filter((each) => !served.includes(each)))) {
      terminal.warn(`No worker takes the label ${label}. Start one with \`tack worker --label ${label}\`.`);
    }
  }
  await warnIfPaused(terminal, queue);
}

/** Whether a daemon or worker is there to fire schedules, and where this machine takes events. */
export async function daemonState({ host }: Terminal, queue: Queue): Promise<{ isUp: boolean; endpoint?: string }> {
  const own = await callIfRunning<{ endpoint?: string; shared: boolean }>(host, 'queue.status');
  if (!queue.shared) return { isUp: own !== undefined, endpoint: own?.shared ? undefined : own?.endpoint };
  if (own?.shared) return { isUp: true, endpoint: own.endpoint };
  return { isUp: (await listWorkers(queue, await queue.now())).length > 0 };
}
