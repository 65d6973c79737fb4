import { expect } from 'vitest';
import { json, until } from './support.ts';

const TASKS = 1000;

/** Each attempt holds a lock that the kernel drops when it dies, so a second live attempt would find it taken. */
export async function addLockingTasks(box) {
  const folder = box.path('~/marks');
  const lines = Array.from({ length: TASKS }, (_, i) => {
    const work = `sleep ${i % 40 === 0 ? 1 : 0}; echo ${i} >> done`;
    return `- [ ] \`$ cd ${folder}; exec 9> ${i}; flock -n 9 || echo ${i} >> twice; ${work}\``;
  });
  box.write({ '~/marks/done': '', '~/marks/twice': '', 'list.md': lines.join('\n') });
  expect((await json(box, ['task', 'import', 'list.md'])).tasks).toHaveLength(TASKS);
  await json(box, ['cron', 'add', '* * * * * *', '--shell', 'true', '--no-sandbox', '--overlap', '--name', 'tick']);
  return () => box.read('~/marks/done').split('\n').filter(Boolean);
}

export async function expectAllDoneOnce(box, done) {
  await until(() => new Set(done()).size === TASKS, 250);
  await json(box, ['cron', 'pause', 'tick']);
  await until(async () => Object.keys((await json(box, ['task', 'list'])).counts).join() === 'succeeded', 500);
  expect(box.read('~/marks/twice')).toBe('');
  const { tasks } = await json(box, ['task', 'list', '--limit', '5000']);
  const { history } = await json(box, ['cron', 'history', 'tick', '--limit', '1000']);
  expect(tasks.filter(({ losses }) => losses > 0).length).toBeGreaterThan(0);
  expect(history.length).toBeGreaterThan(1);
  expect(new Set(history.map(({ tick }) => tick)).size).toBe(history.length);
  expect(tasks).toHaveLength(TASKS + history.length);
  return tasks;
}
