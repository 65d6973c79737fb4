import fs from 'node:fs';
import { expect, test } from 'vitest';
import { database } from '../../src/runs/database.ts';
import { getRun } from '../../src/runs/index.ts';
import { processTable } from '../../src/runs/processes.ts';
import { sandbox, TACK } from '../support/index.ts';
import { eventually, isAlive, logOf, reach, runBox, start, userConfig } from './support.ts';

async function busyRun() {
  const box = runBox();
  userConfig(box, 'concurrency = 1');
  const steps = [{ write: 'work.txt', content: 'half\n' }, { background: box.path('~/pid') }, { ask: 'make more' }];
  const { id } = start(box, steps);
  const { processes } = await reach(box, id, 'waiting');
  const pids = [processes[0].pid, Number(box.read('~/pid'))];
  expect(pids.filter(isAlive)).toEqual(pids);
  return { box, id, pids, shown: logOf(box, id), daemon: box.json(['daemon', 'status']).pid };
}

function expectNothingLost({ box, id, shown }) {
  expect(logOf(box, id)).toContain(shown);
  expect(box.json(['runs']).requests).toEqual([]);
  expect(box.tack(['runs']).stdout).toMatch(new RegExp(`${id} .* 1 file `));
  expect(box.json(['runs', 'diff', id]).patch).toContain('+half');
  expect(box.json(['runs', 'resume', id, '--wait'])).toMatchObject({ state: 'succeeded', attempts: 2 });
}

test('when the daemon is killed, its agents end with nobody asking, and all can be resumed', async () => {
  const busy = await busyRun();
  const { box, id, pids, daemon } = busy;
  const queued = start(box, [{ say: 'My turn.' }]);
  box.tack(['runs', 'send', id, 'Mind the gap']);
  process.kill(daemon, 'SIGKILL');
  await reach(box, id, 'interrupted');
  expect(pids.filter(isAlive)).toEqual([]);
  expectNothingLost(busy);
  expect(getRun(box.host, id).summary).toMatch(/^Heard: Mind the gap\s+You were interrupted/);
  expect(box.json(['runs', 'resume', queued.id, '--wait']).summary).toBe('My turn.');
});

test('when its watchdog is killed too, the next command shows the truth and ends the agents', async () => {
  const busy = await busyRun();
  const { box, id, pids, daemon } = busy;
  const isWatchdog = (pid: number) => fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('tack-watchdog');
  const watchdogs = processTable().filter(({ parent, pid }) => parent === daemon && isWatchdog(pid));
  expect(watchdogs).toHaveLength(1);
  for (const pid of [watchdogs[0].pid, daemon]) process.kill(pid, 'SIGKILL');
  await eventually(() => isAlive(daemon)).toBe(false);
  expect(box.json(['runs']).runs).toMatchObject([{ id, state: 'interrupted' }]);
  expect(pids.filter(isAlive)).toEqual([]);
  expectNothingLost(busy);
});

test('when an agent is killed, the run fails and what it started ends', async () => {
  const busy = await busyRun();
  process.kill(busy.pids[0], 'SIGKILL');
  expect((await reach(busy.box, busy.id, 'failed')).reason).toContain('killed by SIGKILL');
  expect(busy.pids.filter(isAlive)).toEqual([]);
  expectNothingLost(busy);
});

test('an agent that has frozen is stopped by force', async () => {
  const { box, id, pids } = await busyRun();
  process.kill(pids[0], 'SIGSTOP');
  expect(box.json(['runs', 'stop', id]).runs).toMatchObject([{ state: 'stopped' }]);
  expect(pids.filter(isAlive)).toEqual([]);
});

test('stopping the daemon interrupts its runs', async () => {
  const busy = await busyRun();
  expect(busy.box.json(['daemon', 'stop'])).toEqual({ stopped: true, pid: busy.daemon });
  expect([getRun(busy.box.host, busy.id).state, busy.pids.filter(isAlive)]).toEqual(['interrupted', []]);
  expectNothingLost(busy);
});

test('a daemon that started on demand leaves when idle, and one that was asked for stays', async () => {
  const box = runBox();
  box.env.TACK_DAEMON_IDLE_SECONDS = '1';
  expect(start(box, [{ sleep: 2500 }], '--wait').state).toBe('succeeded');
  await eventually(() => box.json(['daemon', 'status']).running).toBe(false);
  expect(box.json(['daemon', 'start'])).toMatchObject({ running: true, onDemand: false });
  expect(box.tack(['daemon']).stderr).toContain('already running');
});

test('callers that arrive together share one daemon, private to the user even under a very long home', async () => {
  const box = sandbox({ home: 'h'.repeat(120) });
  const starts = Array.from({ length: 4 }, () => box.start(process.execPath, [TACK, 'daemon', 'start', '--json']).done);
  const pids = (await Promise.all(starts)).map(({ stdout }) => JSON.parse(stdout).pid);
  expect(pids).toEqual(Array(4).fill(box.json(['daemon', 'status']).pid));
  const file = `${box.data}/daemon/address.json`;
  const folder = JSON.parse(box.read(file)).socket.replace(/\/socket$/, '');
  expect([file, folder].map((each) => fs.statSync(each).mode & 0o077)).toEqual([0, 0]);
});

test('a run that ends while nothing can be stored gets its state once that is possible again', async () => {
  const box = runBox();
  const [go, gone] = [`${box.root}/go`, `${box.root}/gone`];
  const { id } = start(box, [{ until: go }, { background: gone }]);
  await reach(box, id, 'running');
  const db = database(box.host);
  db.exec(
    `CREATE TRIGGER full BEFORE UPDATE ON runs WHEN NEW.data ->> 'endedAt' BEGIN SELECT raise(FAIL, 'full'); END`,
  );
  box.write({ [go]: '' });
  // What the agent left behind is ended just before the state is stored.
  await eventually(() => box.exists(gone) && !isAlive(Number(box.read(gone)))).toBe(true);
  expect(box.tack(['daemon', 'status']).stdout).toContain('1 live run');
  db.exec('DROP TRIGGER full');
  await reach(box, id, 'succeeded');
});
