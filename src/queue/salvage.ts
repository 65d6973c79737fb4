import type { Salvageable } from '../base/database-salvage.ts';
import type { Host } from '../base/host.ts';
import { count } from '../base/words.ts';
import { leaveWorker, UNDELIVERED } from './attempts.ts';
import type { Transaction } from './backends/queue.ts';
import { openSqlite } from './backends/sqlite.ts';
import { isOpen } from './model.ts';
import { queueFile } from './open.ts';
import { isJob, isStoredTask, isTrigger } from './shapes.ts';
import { saveTask, setPaused, tasksWhere } from './store.ts';
import { listTriggers } from './triggers/store.ts';

/** The line and the edges are made again from the tasks themselves. */
async function mendQueue(tx: Transaction): Promise<string[]> {
  for (const table of ['line', 'tack_edges']) await tx.query(`DELETE FROM ${table}`);
  for (const table of ['tack_keys', 'tack_logs']) {
    await tx.query(`DELETE FROM ${table} WHERE task NOT IN (SELECT id FROM tack_tasks)`);
  }
  const tasks = await tasksWhere(tx, 'TRUE');
  const ids = new Set(tasks.map(({ id }) => id));
  const held: number[] = [];
  for (const task of tasks) {
    const after = task.after.filter((id) => ids.has(id));
    for (const parent of after) await tx.query('INSERT OR IGNORE INTO tack_edges VALUES (?, ?)', parent, task.id);
    if (task.state === 'queued') await tx.offer(task);
    if (after.length === task.after.length) continue;
    const waits = task.state === 'waiting' || task.state === 'blocked';
    if (waits) held.push(task.id);
    await saveTask(tx, { ...task, after, ...(waits && { state: 'pending', reason: 'A task before it was lost.' }) });
  }
  for (const holder of new Set(tasks.map((task) => task.holder))) {
    if (holder && holder !== UNDELIVERED) await leaveWorker(tx, holder);
  }
  // Whether it was paused may be among what is lost.
  await setPaused(tx, true);
  const [schedules, routes] = [await listTriggers(tx, 'cron'), await listTriggers(tx, 'route')];
  const saved = `${count(tasks.length, 'task')} (${tasks.filter(isOpen).length} not ended)`;
  return [
    `Saved ${saved}, ${count(schedules.length, 'schedule')} and ${count(routes.length, 'route')}.`,
    ...held.map((id) => `Task ${id} came after one that is lost. \`tack task approve ${id}\` runs it all the same.`),
    'The queue is paused, so that you can look it over. `tack daemon resume` lets it go on.',
  ];
}

export const queueDatabase = (host: Host): Salvageable => ({
  file: queueFile(host),
  records: { tack_tasks: { data: isStoredTask, job: isJob }, tack_triggers: { data: isTrigger } },
  create: (file) => openSqlite(host, file).close(),
  mend(file) {
    const queue = openSqlite(host, file);
    return queue.transaction(mendQueue).finally(() => queue.close());
  },
});
