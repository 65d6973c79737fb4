import { TackError } from '../base/errors.ts';
import { redact } from '../safety/secrets.ts';
import { marks, type Transaction } from './backends/queue.ts';
import { isOpen, type Job, type Task } from './model.ts';
import { getTask, insertTask, saveTask, saveTasks, tasksById, tasksWhere } from './store.ts';

const TITLE_LENGTH = 120;

export interface NewTask {
  job: Job;
  after?: number[];
  /** A task that already has one of these is given back, and nothing is added. */
  keys?: string[];
  source?: string;
  /** An agent proposed it. */
  pending?: boolean;
}

export const titleOf = (text: string) =>
  redact(text.trim().slice(0, 4000).split(/\r?\n/, 1)[0] ?? '').slice(0, TITLE_LENGTH);

export async function findByKey(tx: Transaction, keys: string[]): Promise<Task | undefined> {
  for (const key of keys) {
    const [task] = await tasksWhere(tx, 'id = (SELECT task FROM tack_keys WHERE key = ?)', key);
    if (task) return task;
  }
  return undefined;
}

export async function addTask(tx: Transaction, { job, after = [], keys = [], source, pending }: NewTask) {
  const existing = await findByKey(tx, keys);
  if (existing) return { task: existing, added: false };
  const parents: Task[] = [];
  for (const id of new Set(after)) parents.push((await getTask(tx, id)).task);
  const fresh = {
    ...{ title: titleOf(job.text), source, after: parents.map(({ id }) => id) },
    ...(pending ? { state: 'pending' as const, reason: 'An agent proposed it.' } : standing(parents)),
    ...{ label: job.label, priority: job.priority, createdAt: tx.now, notBefore: tx.now },
    ...{ attempts: 0, failures: 0, losses: 0 },
  };
  const task = await insertTask(tx, fresh, job);
  for (const key of keys) await tx.query('INSERT INTO tack_keys VALUES (?, ?)', key, task.id);
  for (const parent of task.after) await tx.query('INSERT INTO tack_edges VALUES (?, ?)', parent, task.id);
  await offerIfQueued(tx, task);
  return { task, added: true };
}

function standing(parents: Task[]): Pick<Task, 'state' | 'reason'> {
  const bad = parents.find(({ state }) => state === 'failed' || state === 'cancelled' || state === 'blocked');
  if (bad) {
    const what = { failed: 'failed', cancelled: 'was cancelled' }[bad.state as string] ?? 'is blocked';
    return { state: 'blocked', reason: `Task ${bad.id} ${what}.` };
  }
  const open = parents.filter(isOpen).map(({ id }) => id);
  if (open.length === 0) return { state: 'queued', reason: undefined };
  return { state: 'waiting', reason: `After task ${open.join(', ')}.` };
}

async function offerIfQueued(tx: Transaction, task: Task): Promise<void> {
  if (task.state !== 'queued') return;
  await tx.offer(task);
  tx.announce('work');
}

/** Saves tasks in their new states, and passes on what follows to all that depend on them. */
export async function moveTasks(tx: Transaction, tasks: Task[]): Promise<void> {
  await saveTasks(tx, tasks);
  for (const task of tasks) await offerIfQueued(tx, task);
  const moved = tasks.length > 0 ? [tasks.map(({ id }) => id)] : [];
  for (const parents of moved) {
    const below = `id IN (SELECT child FROM tack_edges WHERE parent IN (${marks(parents)}))`;
    const children = await tasksWhere(tx, below, ...parents);
    for (const child of children.filter(({ state }) => state === 'waiting' || state === 'blocked')) {
      const next = { ...child, ...standing(await tasksById(tx, child.after)) };
      await offerIfQueued(tx, await saveTask(tx, next));
      if (next.state !== child.state) moved.push([next.id]);
    }
  }
}

async function moveTask(tx: Transaction, task: Task): Promise<Task> {
  await moveTasks(tx, [task]);
  return task;
}

async function reopen(tx: Transaction, task: Task): Promise<Task> {
  const reset = { failures: 0, losses: 0, notBefore: tx.now, endedAt: undefined, deliveries: undefined };
  return moveTask(tx, { ...task, ...reset, holder: undefined, ...standing(await tasksById(tx, task.after)) });
}

export async function approveTask(tx: Transaction, id: number): Promise<Task> {
  const { task } = await getTask(tx, id);
  if (task.state !== 'pending') throw new TackError(`Task ${id} is ${task.state}, and needs no approval.`);
  return reopen(tx, task);
}

/** An agent's retry is only a proposal. */
export async function retryTask(tx: Transaction, id: number, { byAgent = false } = {}): Promise<Task> {
  const { task } = await getTask(tx, id);
  if (isOpen(task)) {
    const hint = task.state === 'blocked' ? `${task.reason} Retry that one.` : 'Only a task that has ended is retried.';
    throw new TackError(`Task ${id} is ${task.state}.`, { hint });
  }
  if (!byAgent) return reopen(tx, task);
  return moveTask(tx, { ...task, state: 'pending', reason: 'An agent proposed to retry it.', holder: undefined });
}

export async function cancelTask(tx: Transaction, id: number): Promise<Task> {
  const { task } = await getTask(tx, id);
  if (!isOpen(task))
    throw new TackError(`Task ${id} has already ended: it ${pastTense(task)}.`, {
      hint: `\`tack task retry ${id}\` runs it again.`,
    });
  if (task.state !== 'running')
    return moveTask(tx, { ...task, state: 'cancelled', reason: undefined, endedAt: tx.now });
  tx.announce('orders');
  return saveTask(tx, { ...task, cancelling: true, reason: 'It is being cancelled.' });
}

const pastTense = ({ state }: Task) => (state === 'cancelled' ? 'was cancelled' : state);
