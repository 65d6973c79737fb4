import { UsageError } from '../base/errors.ts';
import { parseAs } from '../base/rows.ts';
import { strings } from '../base/shape.ts';
import { marks, type Reader, type Transaction, type Value } from './backends/queue.ts';
import type { Claim, Job, Task, TaskState } from './model.ts';
import { isJob, isStoredTask, queueRow } from './shapes.ts';

interface Row {
  id: number;
  data: string;
}

const taskOf = ({ id, data }: Row): Task => ({ ...queueRow(data, isStoredTask, `tack_tasks where id = ${id}`), id });

export async function tasksWhere(reader: Reader, condition: string, ...values: Value[]): Promise<Task[]> {
  return (await reader.query<Row>(`SELECT id, data FROM tack_tasks WHERE ${condition}`, ...values)).map(taskOf);
}

export async function claimsWhere(reader: Reader, condition: string, ...values: Value[]): Promise<Claim[]> {
  const sql = `SELECT id, data, job FROM tack_tasks WHERE ${condition}`;
  const rows = await reader.query<Row & { job: string }>(sql, ...values);
  return rows.map((row) => ({ task: taskOf(row), job: queueRow(row.job, isJob, `tack_tasks where id = ${row.id}`) }));
}

export async function tasksById(reader: Reader, ids: number[]): Promise<Task[]> {
  return ids.length > 0 ? tasksWhere(reader, `id IN (${marks(ids)}) ORDER BY id`, ...ids) : [];
}

export async function getTask(reader: Reader, id: number): Promise<Claim> {
  const [found] = await claimsWhere(reader, 'id = ?', id);
  if (!found) throw new UsageError(`There is no task ${id}.`, { hint: '`tack task list` shows them.' });
  return found;
}

export interface TaskFilter {
  states?: readonly TaskState[];
  /** Only lower ids: the next page. */
  before?: number;
  limit: number;
}

/** Newest first. */
export function listTasks(reader: Reader, { states = [], before = 2 ** 31 - 1, limit }: TaskFilter): Promise<Task[]> {
  const inState = states.length > 0 ? `state IN (${marks(states)}) AND ` : '';
  return tasksWhere(reader, `${inState}id < ? ORDER BY id DESC LIMIT ?`, ...states, before, limit);
}

export async function countTasks(reader: Reader): Promise<Partial<Record<TaskState, number>>> {
  const sql = 'SELECT state, CAST(count(*) AS INTEGER) AS tasks FROM tack_tasks GROUP BY state';
  const rows = await reader.query<{ state: string; tasks: number }>(sql);
  return Object.fromEntries(rows.map(({ state, tasks }) => [state, tasks]));
}

export async function insertTask(tx: Transaction, task: Omit<Task, 'id'>, job: Job): Promise<Task> {
  const { state, label, notBefore, source = null, createdAt } = task;
  const [row] = await tx.query<Row>(
    'INSERT INTO tack_tasks (state, label, due, source, created, data, job) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id',
    ...[state, label, notBefore, source, createdAt, JSON.stringify(task), JSON.stringify(job)],
  );
  return { ...task, id: (row as Row).id };
}

/** One statement for all, since each costs a round trip under the queue's lock. */
export async function saveTasks(tx: Transaction, tasks: Task[]): Promise<void> {
  if (tasks.length === 0) return;
  const row = '(CAST(? AS INTEGER), ?, CAST(? AS DOUBLE PRECISION), ?, ?)';
  await tx.query(
    `UPDATE tack_tasks SET state = column2, due = column3, holder = column4, data = column5
     FROM (VALUES ${tasks.map(() => row).join()}) AS saved WHERE id = column1`,
    ...tasks.flatMap((task) => [task.id, task.state, task.notBefore, task.holder ?? null, JSON.stringify(task)]),
  );
}

export async function saveTask(tx: Transaction, task: Task): Promise<Task> {
  await saveTasks(tx, [task]);
  return task;
}

export async function addLog(reader: Reader, task: number, lines: string[]): Promise<void> {
  await reader.query('INSERT INTO tack_logs (task, text) VALUES (?, ?)', task, JSON.stringify(lines));
}

export async function readLog(reader: Reader, task: number): Promise<string[]> {
  const rows = await reader.query<{ text: string }>('SELECT text FROM tack_logs WHERE task = ? ORDER BY id', task);
  return rows.flatMap(({ text }) => parseAs(text, strings) ?? '[These lines are damaged.]');
}

export const PAUSED = `SELECT name FROM tack_flags WHERE name = 'paused'`;

export async function isPaused(reader: Reader): Promise<boolean> {
  return (await reader.query(PAUSED)).length > 0;
}

export async function setPaused(tx: Transaction, paused: boolean): Promise<void> {
  await tx.query(`DELETE FROM tack_flags WHERE name = 'paused'`);
  if (paused) await tx.query(`INSERT INTO tack_flags VALUES ('paused')`);
  tx.announce('orders');
}

/** Forgets tasks that ended and were made before `time`, unless one that is kept depends on them. */
export async function pruneTasks(tx: Transaction, time: number, { dryRun = false } = {}): Promise<number> {
  const isOld = `state IN ('succeeded', 'failed', 'cancelled') AND holder IS NULL AND created < ?`;
  const needed = `SELECT parent FROM tack_edges JOIN tack_tasks ON id = child WHERE NOT (${isOld})`;
  const old = `SELECT id FROM tack_tasks WHERE ${isOld} EXCEPT ${needed}`;
  const amount = (await tx.query(old, time, time)).length;
  if (dryRun) return amount;
  for (const table of ['tack_logs', 'tack_keys'])
    await tx.query(`DELETE FROM ${table} WHERE task IN (${old})`, time, time);
  await tx.query(`DELETE FROM tack_tasks WHERE id IN (${old})`, time, time);
  await tx.query('DELETE FROM tack_edges WHERE NOT EXISTS (SELECT 1 FROM tack_tasks WHERE id = child)');
  return amount;
}
