import os from 'node:os';
import { TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import type { DaemonContext } from '../daemon/contract.ts';
import type { Queue } from './backends/queue.ts';
import { courier } from './courier.ts';
import { localFence, raiseFence } from './fence.ts';
import { deliverTo } from './jobs/deliver.ts';
import { perform } from './jobs/perform.ts';
import { DEFAULT_LABEL } from './model.ts';
import { withDaemonEnvironment, workerLabels } from './open.ts';
import { repeat } from './repeat.ts';
import { tick } from './triggers/schedules.ts';
import { Worker } from './worker.ts';

/** Timers stand still while a machine sleeps, so the wall clock is looked at again after this long at most. */
const TICK_MS = 1000;
const SLOTS = 4;
const LEASE_SECONDS = 60;
/** A worker renews its lease once a second at most. */
const SHORTEST_LEASE_SECONDS = 3;

function setting({ env }: Host, name: string, usual: number, least = 1): number {
  const value = Number(env[name] || usual);
  if (Number.isInteger(value) && value >= least) return value;
  throw new TackError(`${name} is "${env[name]}", which is not a whole number of ${least} or more.`);
}

export type Engine = Awaited<ReturnType<typeof startEngine>>;

/** Keeps one queue going: fires its schedules, and takes its tasks. From a shared queue, only a worker takes any. */
export async function startEngine(context: DaemonContext, queue: Queue) {
  const { log } = context;
  // Read for each attempt, so that a new token needs no restart.
  const current = () => withDaemonEnvironment(context.host);
  const host = current();
  const labels = queue.shared ? workerLabels(host) : [DEFAULT_LABEL];
  const name = host.env.TACK_WORKER_NAME || os.hostname();
  const slots = setting(host, 'TACK_WORKER_SLOTS', SLOTS);
  const leaseMs = 1000 * setting(host, 'TACK_WORKER_LEASE_SECONDS', LEASE_SECONDS, SHORTEST_LEASE_SECONDS);
  const deliveries = courier(
    queue,
    (claim, target, fence) => deliverTo(current(), claim, target, queue.shared, fence),
    log,
  );
  const worker =
    labels.length === 0
      ? undefined
      : new Worker(queue, {
          ...{ name, labels, slots, leaseMs, log, now: host.now, catchUp: deliveries.catchUp },
          perform: (claim, signal, fence) => perform(current(), queue, claim, signal, fence),
          raiseFence: (renewedAt) => (queue.shared ? raiseFence(host, leaseMs, renewedAt) : localFence()),
        });
  let hasSchedules = false;
  const ticker = repeat(async () => {
    const waitMs = await tick(queue);
    hasSchedules = waitMs !== undefined;
    return Math.min(waitMs ?? TICK_MS, TICK_MS);
  }, log);
  if (worker) await queue.onAnnounce((news) => worker.wake(news));
  if (queue.shared && worker) log(`Worker ${name} takes tasks labelled ${labels.join(', ')}, ${slots} at a time.`);

  return {
    queue,
    get underWay() {
      return (worker?.running ?? 0) + deliveries.underWay();
    },
    get hasSchedules() {
      return hasSchedules;
    },
    get isPaused() {
      return worker?.paused ?? false;
    },
    isBusy: () => hasSchedules || deliveries.underWay() > 0 || Boolean(worker && (queue.shared || worker.isBusy)),
    wake() {
      worker?.wake();
      ticker.ring();
    },
    async stop() {
      await Promise.all([ticker.stop(), worker?.stop(deliveries.idle)]).finally(() => queue.close());
    },
  };
}
