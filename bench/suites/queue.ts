import { setTimeout as sleep } from 'node:timers/promises';
import { openPostgres } from '../../src/queue/backends/postgres.ts';
import { openSqlite } from '../../src/queue/backends/sqlite.ts';
import { localFence } from '../../src/queue/fence.ts';
import { countTasks, listTasks } from '../../src/queue/store.ts';
import { addTask } from '../../src/queue/tasks.ts';
import { Worker } from '../../src/queue/worker.ts';
import { job } from '../../test/queue/job.ts';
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

/** Each task is a real shell that runs `true`. */
async function tasksPerSecond(box, queue, ...flags: string[]) {
  box.json(['daemon', 'pause']);
  box.write({ 'list.md': Array.from({ length: TASKS }, (_, i) => `- [ ] \`$ true ${i} ${flags}\`\n`).join('') });
  succeeded(box.tack(['task', 'import', 'list.md', ...flags]));
  box.json(['daemon', 'resume']);
  return rateOf(queue, TASKS);
}

/** Waits for the newest tasks. The time is from the first start to the last end. */
async function rateOf(queue, amount: number) {
  while (Object.keys(await countTasks(queue)).some((state) => state === 'queued' || state === 'running'))
    await sleep(500);
  const tasks = await listTasks(queue, { limit: amount });
  if (tasks.some(({ state }) => state !== 'succeeded')) throw new Error('A task did not succeed.');
  const spanMs =
    Math.max(...tasks.map(({ endedAt }) => endedAt)) - Math.min(...tasks.map(({ startedAt }) => startedAt));
  return (1000 * amount) / spanMs;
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

/** Real workers with connections of their own, but in this one process, and with tasks that do nothing at all. */
async function hundredWorkers(url: string) {
  const client = await openPostgres(url);
  const fleet = [];
  let begun = () => {};
  const perform = async () => {
    begun();
    return { kind: 'succeeded' };
  };
  const options = { labels: ['default'], slots: 4, leaseMs: 60_000, now: Date.now, log: console.error, perform };
  const add = (amount: number) =>
    client.transaction(async (tx) => {
      for (let i = 0; i < amount; i++) await addTask(tx, { job: job() });
    });
  try {
    for (let i = 0; i < 100; i++) {
      const queue = await openPostgres(url, { takes: true });
      const worker = new Worker(queue, { ...options, name: `w${i}`, catchUp: async () => {}, raiseFence: localFence });
      await queue.onAnnounce((news) => worker.wake(news));
      fleet.push({ queue, worker });
    }
    const lone = () => Promise.all([new Promise<void>((resolve) => (begun = resolve)), add(1)]);
    const delay = await interleave({ 'a lone task, added to started': { prepare: () => sleep(500), run: lone } });
    await add(5 * TASKS);
    const rate = await rateOf(client, 5 * TASKS);
    const [{ connections }] = await client.query(
      'SELECT count(*) AS connections FROM pg_stat_activity WHERE datname = current_database()',
    );
    report('100 workers on PostgreSQL', delay);
    console.log(`\n${rate.toFixed(0)} tasks a second through the queue alone, on ${connections} connections.`);
  } finally {
    await Promise.all(fleet.map(({ queue, worker }) => worker.stop().then(queue.close)));
    await client.close();
  }
}

export default async function () {
  const [local, shared] = [new Sandbox({ git: false }), new Sandbox({ git: false })];
  const server = new Postgres({ durable: true, connections: 350 });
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
    shared.json(['daemon', 'stop']);
    await hundredWorkers(server.newDatabase());
  } finally {
    await Promise.all(queues.map((queue) => queue.close()));
    for (const each of [local, shared, server]) each.remove();
  }
}
