import { setTimeout as sleep } from 'node:timers/promises';
import { openPostgres } from '../../src/queue/backends/postgres.ts';
import { openSqlite } from '../../src/queue/backends/sqlite.ts';
import { countTasks, listTasks } from '../../src/queue/store.ts';
import { onSharedQueue, startTack } from '../../test/queue/machines.ts';
import { Postgres } from '../../test/queue/postgres.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { interleave, percentile, report, succeeded } from '../measure.ts';

const TASKS = 1000;
const HISTORY = 100_000;

/** From the moment before `tack task add` is started to the first instruction of the task's command. */
async function startDelay(box) {
  const times = [];
  for (let round = 0; round < 8; round++) {
    const before = Date.now();
    const { id, createdAt } = box.json(['task', 'add', '--shell', 'date +%s%3N']);
    await sleep(200);
    const began = Number(box.json(['task', 'show', String(id), '--wait']).result);
    if (round > 0) times.push([began - before, began - createdAt]);
  }
  const median = (i: number) =>
    percentile(
      times.map((pair) => pair[i]),
      0.5,
    );
  return { 'command typed to task started': median(0), 'stored to task started': median(1) };
}

/** Each task is a real shell that runs `true`. The time is from the first start to the last end. */
async function tasksPerSecond(box, queue, ...flags: string[]) {
  box.json(['daemon', 'pause']);
  box.write({ 'list.md': Array.from({ length: TASKS }, (_, i) => `- [ ] \`$ true ${i} ${flags}\`\n`).join('') });
  succeeded(box.tack(['task', 'import', 'list.md', ...flags]));
  box.json(['daemon', 'resume']);
  while (Object.keys(await countTasks(queue)).some((state) => state === 'queued' || state === 'running'))
    await sleep(500);
  const tasks = await listTasks(queue, { limit: TASKS });
  if (tasks.some(({ state }) => state !== 'succeeded')) throw new Error('A task did not succeed.');
  const spanMs =
    Math.max(...tasks.map(({ endedAt }) => endedAt)) - Math.min(...tasks.map(({ startedAt }) => startedAt));
  return (1000 * TASKS) / spanMs;
}

/** From `tack daemon start`, after a `kill -9`, to the start of the task that was running. */
async function resumeDelay(box) {
  const { id } = box.json(['task', 'add', '--shell', 'test -f begun || { touch begun; sleep 600; }']);
  while (!box.exists('begun')) await sleep(20);
  process.kill(box.json(['daemon', 'status']).pid, 'SIGKILL');
  const before = Date.now();
  box.json(['daemon', 'start']);
  return box.json(['task', 'show', String(id), '--wait']).startedAt - before;
}

async function listing(box, queue) {
  const columns = 'state, label, due, source, created, data, job';
  for (let have = (await countTasks(queue)).succeeded; have < HISTORY; have += Math.min(have, HISTORY - have)) {
    await queue.query(`INSERT INTO tack_tasks (${columns}) SELECT ${columns} FROM tack_tasks LIMIT ?`, HISTORY - have);
  }
  if (queue.shared) await queue.query('VACUUM ANALYZE tack_tasks');
  const list =
    (...flags: string[]) =>
    () =>
      succeeded(box.tack(['task', 'list', ...flags]));
  return interleave({
    'tack --version': () => succeeded(box.tack(['--version'])),
    'list, 100,000 tasks': list(),
    'list --state failed, 100,000 tasks': list('--state', 'failed'),
  });
}

async function measure(title: string, box, queue) {
  const delays = await startDelay(box);
  if (!queue.shared) delays['restart to resumed task'] = await resumeDelay(box);
  const [rate, sandboxed] = [await tasksPerSecond(box, queue), await tasksPerSecond(box, queue, '--sandbox')];
  report(`Queue on ${title}`, { ...delays, ...(await listing(box, queue)) });
  console.log(`\n${rate.toFixed(0)} no-op tasks a second, with 16 slots; ${sandboxed.toFixed(0)} in the sandbox.`);
}

export default async function () {
  const [local, shared] = [new Sandbox({ git: false }), new Sandbox({ git: false })];
  const server = new Postgres({ durable: true });
  const queues = [];
  try {
    local.env.TACK_WORKER_SLOTS = '16';
    local.json(['daemon', 'start']);
    queues.push(openSqlite(local.host, `${local.data}/queue/queue.db`));
    await measure('SQLite', local, queues[0]);
    local.json(['daemon', 'stop']);

    const url = server.newDatabase();
    queues.push(await openPostgres(url));
    startTack(onSharedQueue(shared, url), 'worker', '--slots', '16');
    await measure('PostgreSQL', shared, queues[1]);
  } finally {
    await Promise.all(queues.map((queue) => queue.close()));
    for (const each of [local, shared, server]) each.remove();
  }
}
