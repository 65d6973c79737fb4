import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { runHere } from '../../src/queue/jobs/command.ts';
import { sandbox } from '../support/index.ts';
import { ended, json, until } from './support.ts';

const DETACH = `setsid sh -c 'echo $$ > pid; exec sleep 600' >/dev/null 2>&1 & until test -s pid; do sleep 0.02; done`;
const onLinux = test.runIf(process.platform === 'linux');

/** A zombie has no command line. */
const isAlive = (pid: number) => fs.existsSync(`/proc/${pid}`) && fs.readFileSync(`/proc/${pid}/cmdline`).length > 0;

function setUp() {
  const box = sandbox({ git: false });
  const stopper = new AbortController();
  const pid = () => Number(box.read('pid'));
  const output = [];
  const run = (line: string) =>
    runHere({ line, cwd: box.project, env: box.env, timeoutMs: 100_000 }, stopper.signal, (text) => output.push(text));
  return { box, stopper, pid, run, output };
}

onLinux('what left the process group ends with a command that fails or is stopped', async () => {
  const failing = setUp();
  expect(await failing.run(`${DETACH}; exit 3`)).toBe('It exited with 3.');
  expect(isAlive(failing.pid())).toBe(false);

  const { box, stopper, pid, run } = setUp();
  const done = run(`${DETACH}; touch begun; sleep 600`);
  await until(() => box.exists('begun'));
  stopper.abort();
  expect([await done, isAlive(pid())]).toEqual(['It was ended by SIGKILL.', false]);
});

onLinux('a command that succeeds may leave a server, and nothing in its group', async () => {
  const { box, pid, run } = setUp();
  expect(await run(`sleep 600 & echo $! > member; ${DETACH}`)).toBeUndefined();
  onTestFinished(() => void process.kill(pid()));
  await run('exit 1');
  expect([isAlive(pid()), isAlive(Number(box.read('member')))]).toEqual([true, false]);
});

onLinux('after a kill -9 of the daemon, what left the group is gone when the next attempt starts', async () => {
  const { box } = setUp();
  const line = `exec 9> lock; flock -n 9 || exit 9; test -f pid && exit; ${DETACH}; touch begun; env -i sleep 600`;
  await json(box, ['task', 'add', '--shell', line]);
  await until(() => box.exists('begun'));
  process.kill((await json(box, ['daemon', 'status'])).pid, 'SIGKILL');
  await json(box, ['daemon', 'start']);
  expect(await ended(box, 1)).toMatchObject({ state: 'succeeded', attempts: 2 });
});

test('both outputs come in order, and a syntax error is told with its line', async () => {
  const { run, output } = setUp();
  await run('echo a; echo b >&2; echo c # d');
  expect(output.splice(0).join('')).toBe('a\nb\nc\n');
  expect(await run('echo )')).toBe('It exited with 2.');
  expect(output.join('')).toMatch(/1: syntax error/i);
});
