// What both back ends must do. Everything above them is the same code.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { claimTasks, heartbeat, joinWorker, reapWorkers, settleTasks, UNDELIVERED } from '../../src/queue/attempts.ts';
import { addLog, countTasks, getTask, listTasks, pruneTasks, readLog, setPaused } from '../../src/queue/store.ts';
import { addTask, approveTask, cancelTask, retryTask } from '../../src/queue/tasks.ts';
import { tick } from '../../src/queue/triggers/schedules.ts';
import { readHistory, saveTrigger } from '../../src/queue/triggers/store.ts';
import { job, until } from './support.ts';

const worker = (id: string, labels = ['default']) => ({ id, name: id, labels, slots: 4, leaseMs: 60_000 });

/** `newQueue` makes an empty queue, and gives a way to connect to it. */
export function queueContract(newQueue) {
  async function setUp() {
    const connectOnce = newQueue();
    const opened = new Set();
    onTestFinished(() => Promise.all([...opened].map((each) => each.close())), 120_000);
    const connect = async () => {
      const queue = await connectOnce();
      opened.add(queue);
      return queue;
    };
    const queue = await connect();
    const run = (work, ...args) => queue.transaction((tx) => work(tx, ...args));
    const one = worker('one');
    await run(joinWorker, one);
    return {
      ...{ queue, connect, run, one },
      add: async (more = {}, options = {}) => (await run(addTask, { job: job(more), ...options })).task.id,
      claim: async (limit = 10, by = one) => (await run(claimTasks, by, limit)).map(({ task }) => task),
      end: (task, kind: string, more = {}) => run(settleTasks, [{ task, outcome: { kind, ...more } }]),
      get: async (id: number) => (await getTask(queue, id)).task,
    };
  }

  test('higher priority goes first, then the oldest, also within one transaction', async () => {
    const { run, claim } = await setUp();
    await run(async (tx) => {
      for (const priority of [0, 0, 5, -1, 0, 5, 0]) await addTask(tx, { job: job({ priority }) });
    });
    const order = [];
    for (let i = 0; i < 8; i++) order.push((await claim(1))[0]?.id);
    expect(order).toEqual([3, 6, 1, 2, 5, 7, 4, undefined]);
  });

  test('many tasks that came together go in order, whatever the planner knows of them', async () => {
    const { run, claim, queue } = await setUp();
    await run(async (tx) => {
      for (let i = 0; i < 24; i++) await addTask(tx, { job: job() });
    });
    const order = [(await claim(1))[0].id];
    await queue.query('ANALYZE');
    while (order.length < 24) order.push(...(await claim(3)).map(({ id }) => id));
    expect(order).toEqual(Array.from({ length: 24 }, (_, i) => i + 1));
  });

  test('a worker gets only its labels, and nothing while the queue is paused', async () => {
    const { add, run, claim } = await setUp();
    const [gpu, usual] = [await add({ label: 'gpu' }), await add()];
    await run(setPaused, true);
    expect(await claim()).toEqual([]);
    await run(setPaused, false);
    expect(await claim()).toMatchObject([{ id: usual }]);
    await run(joinWorker, worker('two', ['gpu']));
    expect(await claim(10, worker('two', ['gpu']))).toMatchObject([{ id: gpu, worker: 'two' }]);
  });

  test('callers at once add a key once and claim each task once', async () => {
    const { connect, one } = await setUp();
    const queues = [await connect(), await connect(), await connect()];
    const each = (work) => Promise.all(queues.map((queue) => queue.transaction(work)));
    const claimed = [];
    for (let i = 0; i < 12; i++) await each((tx) => addTask(tx, { job: job(), keys: [`key ${i}`] }));
    for (let i = 0; i < 3; i++) claimed.push(...(await each((tx) => claimTasks(tx, one, 2))).flat());
    expect(claimed.map(({ task }) => task.id).sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  });

  test('a transaction that fails leaves nothing behind', async () => {
    const { queue, run, claim } = await setUp();
    const half = async (tx) => {
      await addTask(tx, { job: job() });
      await addTask(tx, { job: job(), after: [99] });
    };
    await expect(run(half)).rejects.toThrow('There is no task 99');
    expect([await countTasks(queue), await claim()]).toEqual([{}, []]);
  });

  test('retries wait twice as long each time, and then it fails', async () => {
    const { add, claim, end, get, queue } = await setUp();
    const id = await add({ retries: 2, backoffMs: 100 });
    for (const waitMs of [100, 200, undefined]) {
      const due = (await get(id)).notBefore;
      const task = await until(async () => (await claim())[0], 20);
      expect(task.startedAt).toBeGreaterThanOrEqual(due);
      const before = await queue.now();
      await end(task, 'failed', { reason: 'No.', costUsd: 1 });
      if (waitMs) expect((await get(id)).notBefore).toBeGreaterThanOrEqual(before + waitMs);
    }
    expect(await get(id)).toMatchObject({ state: 'failed', attempts: 3, reason: 'No.', costUsd: 3 });
  });

  test('a failed parent blocks all below it, and its retry frees them', async () => {
    const { add, claim, end, get, run } = await setUp();
    const parent = await add();
    const child = await add({}, { after: [parent] });
    const grandchild = await add({}, { after: [child] });
    await end((await claim())[0], 'failed');
    expect(await get(child)).toMatchObject({ state: 'blocked', reason: `Task ${parent} failed.` });
    expect(await get(grandchild)).toMatchObject({ state: 'blocked', reason: `Task ${child} is blocked.` });
    await run(retryTask, parent);
    expect((await get(grandchild)).state).toBe('waiting');
    for (const id of [parent, child, grandchild]) {
      const tasks = await claim();
      expect(tasks).toMatchObject([{ id }]);
      await end(tasks[0], 'succeeded');
    }
  });

  test('a running task counts as cancelled only when its worker has stopped it', async () => {
    const { add, claim, end, get, run } = await setUp();
    const id = await add({ retries: 3 });
    const [task] = await claim();
    await run(cancelTask, id);
    await expect(run(retryTask, id)).rejects.toThrow('is running');
    await end(task, 'stopped');
    expect([(await get(id)).state, await claim()]).toEqual(['cancelled', []]);
  });

  test("a dead worker's task goes to another, and its late word counts for nothing", async () => {
    const { add, claim, end, get, run, queue, one } = await setUp();
    const [id, delivered] = [await add(), await add({ deliver: ['memory'] })];
    const [first, second] = await claim();
    await end(second, 'succeeded');
    await run(reapWorkers, await queue.now());
    expect((await get(id)).state).toBe('running');
    await run(reapWorkers, (await queue.now()) + 120_000);
    expect([await heartbeat(queue, one, 0), await claim()]).toEqual([false, []]);
    await run(joinWorker, worker('two'));
    expect(await claim(10, worker('two'))).toMatchObject([{ id, attempts: 2, failures: 0 }]);
    expect(await end(first, 'succeeded')).toEqual([]);
    expect(await get(delivered)).toMatchObject({ state: 'succeeded', holder: UNDELIVERED });
  });

  test('daemons that look at once fire a tick once', async () => {
    const { connect, run, queue } = await setUp();
    const timing = { when: '0 0 1 1 *', timezone: 'UTC', next: (await queue.now()) - 5, missed: 'once', overlap: true };
    const schedule = { kind: 'cron', name: 'a', state: 'active', job: job(), maxPerDay: 0, createdAt: 0, ...timing };
    await run(saveTrigger, schedule);
    await Promise.all([await connect(), await connect(), queue].map(tick));
    expect(await readHistory(queue, schedule, 10)).toMatchObject([{ task: 1, tick: timing.next }]);
    expect(await countTasks(queue)).toEqual({ queued: 1 });
  });

  test('text comes back as it went in, and pruning keeps what is still needed', async () => {
    const { add, claim, end, queue, run } = await setUp();
    const text = `'); DROP TABLE tack_tasks; -- ? $1 \u0000 中文 \ud83d`;
    const [old, needed] = [await add({ text }), await add()];
    await addLog(queue, old, [text]);
    expect([(await getTask(queue, old)).job.text, await readLog(queue, old)]).toEqual([text, [text]]);
    for (const task of await claim()) await end(task, 'succeeded');
    const child = await add({}, { after: [needed] });
    expect(await run(pruneTasks, (await queue.now()) + 1)).toBe(1);
    expect((await listTasks(queue, { limit: 9 })).map(({ id }) => id)).toEqual([child, needed]);
  });

  test('whatever happens, each state agrees with the parents, and nothing queued is lost', async () => {
    const { add, claim, end, queue, run } = await setUp();
    const verbs = [
      'add',
      'add',
      'propose',
      'claim',
      'claim',
      'succeeded',
      'failed',
      'lost',
      'cancel',
      'retry',
      'approve',
    ];
    const steps = fc.sample(fc.tuple(fc.constantFrom(...verbs), fc.nat(), fc.nat()), { seed: 13, numRuns: 250 });
    const all = () => listTasks(queue, { limit: 1000 });
    const live = [];
    for (const [verb, a, b] of steps) {
      const recent = (await all()).slice(0, 8);
      const pick = (n: number) => recent[n % (recent.length + 2)]?.id ?? [];
      const command = { cancel: cancelTask, retry: retryTask, approve: approveTask }[verb];
      if (verb === 'add' || verb === 'propose')
        await add({}, { after: [a, b].flatMap(pick).slice(0, a % 3), pending: verb !== 'add' });
      else if (verb === 'claim') live.push(...(await claim(2)));
      else if (command)
        await run(command, Number(pick(a))).catch((error) => expect(error.message).toMatch(/task \d+/i));
      else if (live.length > 0) await end(live.splice(a % live.length, 1)[0], verb);
      const tasks = await all();
      const running = tasks.filter(({ state }) => state === 'running').map(({ id }) => id);
      expect(live.map(({ id }) => id).sort()).toEqual(running.sort());
      for (const task of tasks.filter(({ state }) => state === 'waiting' || state === 'blocked')) {
        const states = task.after.map((id) => tasks.find((each) => each.id === id).state);
        expect(task.state === 'blocked').toBe(states.some((state) => /failed|cancelled|blocked/.test(state)));
        expect(states.every((state) => state === 'succeeded')).toBe(false);
      }
    }
    await claim(1000);
    expect((await countTasks(queue)).queued).toBeUndefined();
  });
}
