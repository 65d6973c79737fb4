import { randomUUID } from 'node:crypto';
import { errorMessage } from '../base/errors.ts';
import { claimTasks, heartbeat, joinWorker, leaveWorker, reapWorkers, settleTasks } from './attempts.ts';
import { marks, type News, type Queue, type Transaction } from './backends/queue.ts';
import type { Fence } from './fence.ts';
import type { Claim, Outcome, Task, WorkerInfo } from './model.ts';
import { repeat } from './repeat.ts';
import { isPaused, tasksWhere } from './store.ts';

const LOOK_MS = 1000;
/** How often in a row an idle worker gives way at the queue's lock, before it waits for its turn. */
const PATIENCE = 3;

export interface WorkerOptions extends Omit<WorkerInfo, 'id'> {
  /** Resolves only when nothing of the attempt is left running. */
  perform(claim: Claim, signal: AbortSignal, fence: Fence): Promise<Outcome>;
  /** Starts delivering the results that this worker owes, without waiting for them. */
  catchUp(worker: WorkerInfo, fence: Fence): Promise<void>;
  /** A fence for a lease that was renewed at this time. */
  raiseFence(renewedAt: number): Fence;
  now(): number;
  log(message: string): void;
}

interface Attempt {
  task: Task;
  stopper: AbortController;
  done: Promise<void>;
  outcome?: Outcome;
}

/** Takes tasks from a queue, as many at once as it has slots, and answers for them until they are settled. */
export class Worker {
  paused = false;
  private readonly queue: Queue;
  private readonly options: WorkerOptions;
  private readonly attempts = new Map<number, Attempt>();
  private readonly loop: ReturnType<typeof repeat>;
  private self: WorkerInfo | undefined;
  private fence: Fence | undefined;
  private renewedAt = 0;
  private lookedAt = 0;
  private gaveWay = 0;
  private leaving = false;
  private hasQueued = true;

  constructor(queue: Queue, options: WorkerOptions) {
    this.queue = queue;
    this.options = options;
    this.loop = repeat(() => this.step(), options.log);
  }

  get running(): number {
    return this.attempts.size;
  }

  get isBusy(): boolean {
    return this.attempts.size > 0 || (this.hasQueued && !this.paused);
  }

  wake(news: News = 'orders'): void {
    if (news === 'orders') this.lookedAt = 0;
    this.loop.ring();
  }

  /** `beforeLeaving` runs when all attempts are settled, while the worker still holds its lease. */
  async stop(beforeLeaving?: () => Promise<unknown>): Promise<void> {
    this.leaving = true;
    this.stopAll('Its worker was stopped.');
    await this.loop.stop();
    await Promise.all([...this.attempts.values()].map(({ done }) => done));
    const { self } = this;
    try {
      if (!self) return;
      await this.exchange(self, 0);
      await beforeLeaving?.();
      await this.queue.transaction((tx) => leaveWorker(tx, self.id));
    } finally {
      this.fence?.fall();
    }
  }

  private stopAll(reason: string): void {
    for (const { stopper } of this.attempts.values()) stopper.abort(reason);
  }

  private async step(): Promise<number> {
    const self = this.self ?? (await this.join());
    if (Math.abs(this.options.now() - this.lookedAt) >= LOOK_MS && !(await this.look(self))) return 0;
    const ended = [...this.attempts.values()].filter(({ outcome }) => outcome).length;
    const free = this.paused || this.leaving || !this.fence?.stands() ? 0 : self.slots - this.attempts.size + ended;
    // Reading is free of the queue's lock, so idle workers do not hold up busy ones.
    const waitMs = ended === 0 && free > 0 ? await this.untilNext(self) : 0;
    if (waitMs > 0 || ended + free === 0) return Math.min(waitMs || LOOK_MS, LOOK_MS);
    return (await this.exchange(self, free)) > 0 ? LOOK_MS : 50;
  }

  private async join(): Promise<WorkerInfo> {
    const { name, labels, slots, leaseMs, now } = this.options;
    const self = { id: `${name}/${randomUUID()}`, name, labels: [...labels], slots, leaseMs };
    const askedAt = now();
    await this.queue.transaction(async (tx) => {
      // A queue on one machine has one daemon, so whoever came before is gone.
      if (!this.queue.shared) await reapWorkers(tx, Number.MAX_SAFE_INTEGER);
      await joinWorker(tx, self);
    });
    this.renewed(askedAt);
    this.self = self;
    return self;
  }

  /** A fence that has fallen stays down, with all that ran behind it. Later work gets a new one. */
  private renewed(askedAt: number): void {
    this.renewedAt = askedAt;
    if (this.fence?.stands()) this.fence.renew(askedAt);
    else this.fence = this.options.raiseFence(askedAt);
  }

  /** Renews the lease and catches up with what others did. False if this worker has been given up for dead. */
  private async look(self: WorkerInfo): Promise<boolean> {
    const { queue, attempts } = this;
    const askedAt = this.options.now();
    this.lookedAt = askedAt;
    if (queue.shared && Math.abs(askedAt - this.renewedAt) > self.leaseMs / 10) {
      const now = await queue.now();
      if (!(await heartbeat(queue, self, now))) {
        this.fence?.fall();
        await Promise.all([...attempts.values()].map(({ done }) => done));
        attempts.clear();
        this.self = undefined;
        return false;
      }
      this.renewed(askedAt);
      const dead = await queue.query('SELECT id FROM tack_workers WHERE expires < ?', now);
      if (dead.length > 0) await queue.transaction((tx) => reapWorkers(tx, now));
    }
    this.paused = await isPaused(queue);
    if (this.paused) this.stopAll('The queue was paused.');
    else await this.options.catchUp(self, this.fence as Fence);
    for (const task of await tasksWhere(queue, `holder = ? AND state = 'running'`, self.id)) {
      const attempt = attempts.get(task.id);
      if (task.cancelling) attempt?.stopper.abort('It was cancelled.');
      // A claim can commit while its answer is lost.
      if (!attempt) this.begin(task, async () => ({ kind: 'stopped', reason: 'Its worker never heard of it.' }));
    }
    return true;
  }

  private async untilNext({ labels }: WorkerInfo): Promise<number> {
    const sql = `SELECT min(due) AS due FROM tack_tasks WHERE state = 'queued' AND label IN (${marks(labels)})`;
    const due = (await this.queue.query<{ due: number | null }>(sql, ...labels))[0]?.due ?? undefined;
    this.hasQueued = due !== undefined;
    if (due === undefined) this.gaveWay = 0;
    return due === undefined ? LOOK_MS : due - (await this.queue.now());
  }

  /** Hands back what has ended and takes new work, in one transaction. Returns how many tasks it took. */
  private async exchange(self: WorkerInfo, free: number): Promise<number> {
    const ended = [...this.attempts.values()].flatMap(({ task, outcome }) => (outcome ? [{ task, outcome }] : []));
    // Taking turns keeps one label from starving the others.
    self.labels.push(self.labels.shift() as string);
    const work = async (tx: Transaction) => [
      await settleTasks(tx, ended),
      free > 0 ? await claimTasks(tx, self, free) : [],
    ];
    // A new task wakes every idle worker. Were they all to line up at the lock, they would hold it a hundred times over.
    const givesWay = ended.length === 0 && this.gaveWay < PATIENCE;
    const done = await (givesWay ? this.queue.transactionIfFree(work) : this.queue.transaction(work));
    this.gaveWay = done ? 0 : this.gaveWay + 1;
    const [settled = [], claims = []] = done ?? [];
    for (const { task } of ended) this.attempts.delete(task.id);
    if (settled.some(({ task }) => task.holder)) this.wake();
    for (const claim of claims) {
      this.begin(claim.task, async (signal, fence) =>
        !this.leaving && fence.stands() ? this.options.perform(claim, signal, fence) : { kind: 'stopped' },
      );
    }
    return claims.length;
  }

  private begin(task: Task, work: (signal: AbortSignal, fence: Fence) => Promise<Outcome>): void {
    const stopper = new AbortController();
    const { signal } = stopper;
    const fence = this.fence as Fence;
    const cutOff = () => stopper.abort(fence.signal.reason);
    fence.signal.addEventListener('abort', cutOff);
    const finish = (outcome: Outcome) => {
      // A worker that wakes up may hear of the kill before it has looked at the clock.
      if (!fence.stands()) cutOff();
      fence.signal.removeEventListener('abort', cutOff);
      const wasStopped = signal.aborted && outcome.kind !== 'succeeded';
      attempt.outcome = wasStopped ? { ...outcome, kind: 'stopped', reason: signal.reason } : outcome;
      this.loop.ring();
    };
    const done = work(signal, fence).then(finish, (error) => finish({ kind: 'failed', reason: errorMessage(error) }));
    const attempt: Attempt = { task, stopper, done };
    this.attempts.set(task.id, attempt);
  }
}
