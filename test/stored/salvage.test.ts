import fs from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { damageOf, salvage } from '../../src/base/database-salvage.ts';
import { openSqlite } from '../../src/queue/backends/sqlite.ts';
import { openLocalQueue } from '../../src/queue/open.ts';
import { queueDatabase } from '../../src/queue/salvage.ts';
import { listTasks } from '../../src/queue/store.ts';
import { addTask } from '../../src/queue/tasks.ts';
import { ended, job } from '../queue/support.ts';
import { runBox, start } from '../runs/support.ts';
import { sandbox } from '../support/index.ts';

const PAGE = 4096;
const TASKS = 200;

/** Each even task waits for the one before it. */
async function withTasks() {
  const box = sandbox({ git: false });
  const queue = openLocalQueue(box.host);
  await queue.transaction(async (tx) => {
    for (let id = 1; id <= TASKS; id++) {
      const work = job({ text: `echo ${id}`, shell: true, workspace: box.project });
      await addTask(tx, { job: work, after: id % 2 ? [] : [id - 1], keys: [`key:${id}`] });
    }
  });
  await queue.query('PRAGMA wal_checkpoint(TRUNCATE)');
  await queue.close();
  return { box, file: queueDatabase(box.host).file };
}

function pagesOf(file: string, name: string): number[] {
  const db = new DatabaseSync(file);
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  const rows = db.prepare(`SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path`).all(name);
  db.close();
  return rows.map(({ pageno }) => pageno);
}

function wipe(file: string, ...pages: number[]) {
  const bytes = fs.readFileSync(file);
  for (const page of pages) bytes.fill(0xff, (page - 1) * PAGE, page * PAGE);
  fs.writeFileSync(file, bytes);
  return bytes;
}

test('only the tasks on bad pages are lost, the old bytes are kept, and the queue goes on when told to', async () => {
  const { box, file } = await withTasks();
  expect(box.json(['daemon', 'repair'])).toEqual({ damaged: [], repaired: [], lost: [] });
  const pages = pagesOf(file, 'tack_tasks');
  const bytes = wipe(file, pages[3], pages[4], pages.at(-1), ...pagesOf(file, 'line'));
  expect(box.tack(['task', 'list']).stderr).toContain('tack daemon repair');
  expect(box.json(['daemon', 'repair', '--dry-run'])).toEqual({ damaged: [file], repaired: [], lost: [] });
  const [{ kept }] = box.json(['daemon', 'repair', '--yes']).repaired;
  expect(fs.readFileSync(kept).equals(bytes)).toBe(true);

  const { tasks, paused } = box.json(['task', 'list', '--limit', '999']);
  const ids = tasks.map(({ id }) => id);
  expect(paused).toBe(true);
  expect(TASKS - ids.length).toBeLessThanOrEqual(3 * Math.ceil(TASKS / (pages.length - 1)));
  for (const { id, state } of tasks)
    expect(state).toBe(id % 2 ? 'queued' : ids.includes(id - 1) ? 'waiting' : 'pending');
  expect(box.json(['task', 'add', '--shell', 'true', '--key', String(TASKS)])).toMatchObject({ id: TASKS + 1 });
  box.json(['daemon', 'resume']);
  expect(await ended(box, 2)).toMatchObject({ state: 'succeeded', result: '2' });
});

test('whichever page is bad, and wherever the file is cut, a sound queue comes out', async () => {
  const { box, file: original } = await withTasks();
  const whole = fs.readFileSync(original);
  const harms = [
    ...[1, 2, 3, 4, 9, 17, 25, 30].map((page) => (file) => wipe(file, page)),
    (file) => fs.truncateSync(file, whole.length - 3 * PAGE - 100),
  ];
  const saved = [];
  for (const [i, harm] of harms.entries()) {
    const file = box.path(`${i}.db`);
    fs.writeFileSync(file, whole);
    harm(file);
    await salvage({ ...queueDatabase(box.host), file });
    expect(damageOf(file, { thorough: true })).toBeUndefined();
    const queue = openSqlite(box.host, file);
    saved.push((await listTasks(queue, { limit: 999 })).length);
    await queue.close();
  }
  // The first page names the tables, and the second is the root of the tasks.
  for (const amount of saved.slice(2)) expect(amount).toBeGreaterThan(0.8 * TASKS);
});

test('a salvaged run keeps its uncommitted work, and the worktree of a lost one is named', () => {
  const box = runBox();
  const run = start(box, [{ write: 'a.txt', content: 'mine' }], '--wait');
  const file = `${box.data}/runs/runs.db`;
  box.json(['daemon', 'stop']);
  wipe(file, ...pagesOf(file, 'scaffolding'), ...pagesOf(file, 'specs'));
  box.json(['daemon', 'repair', '--yes']);
  expect(box.tack(['runs', 'diff', run.id]).stdout).toContain('+mine');
  expect(box.tack(['runs', 'resume', run.id]).stderr).toContain(`--in ${run.id}`);
  box.json(['daemon', 'stop']);
  wipe(file, ...pagesOf(file, 'runs'));
  expect(box.tack(['daemon', 'repair', '--yes']).stdout).toMatch(new RegExp(`${run.id} is lost`));
  expect(box.read(`${run.cwd}/a.txt`)).toBe('mine');
});

test("a database's log holds nothing of a schedule once it is added, or of anything once the daemon has stopped", () => {
  const box = runBox();
  const logs = ['queue/queue.db-wal', 'runs/runs.db-wal'].map((name) => `${box.data}/${name}`);
  const { id } = start(box, [{ say: 'Hello' }], '--wait');
  box.json(['task', 'add', '--shell', 'true', '--wait']);
  box.json(['cron', 'add', '@daily', '--shell', 'true', '--no-sandbox', '--name', 'nightly']);
  expect(box.read(`${box.data}/queue/queue.db`)).toContain('cron:nightly');
  box.json(['task', 'add', '--shell', 'true', '--wait']);
  box.json(['daemon', 'stop']);
  for (const log of logs) fs.writeFileSync(log, 'damage'.repeat(1000));
  expect(box.json(['task', 'list']).counts).toEqual({ succeeded: 2 });
  expect(box.json(['runs']).runs).toMatchObject([{ id, state: 'succeeded' }]);
});

test('a worktree whose run is lost is named by repair and by prune, though no file is damaged', () => {
  const box = runBox();
  const { cwd } = start(box, [{ write: 'a' }], '--wait');
  box.json(['daemon', 'stop']);
  fs.rmSync(`${box.data}/runs`, { recursive: true });
  expect(box.json(['daemon', 'repair'])).toMatchObject({ damaged: [], lost: [cwd] });
  const { stdout } = box.tack(['runs', 'prune', '--unmerged']);
  expect([stdout.includes('no worktree'), box.exists(`${cwd}/a`)]).toEqual([false, true]);
  expect(box.run('sh', ['-c', /`(git .*)`/.exec(stdout)[1]], { cwd }).code).toBe(0);
  expect(box.git('worktree', 'list')).not.toContain(cwd);
});
