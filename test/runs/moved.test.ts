import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readAddress } from '../../src/daemon/address.ts';
import { openLocalQueue } from '../../src/queue/open.ts';
import { getTask } from '../../src/queue/store.ts';
import { addTask } from '../../src/queue/tasks.ts';
import { job } from '../queue/support.ts';
import { REPO, sandbox } from '../support/index.ts';
import { eventually, isAlive, reach, runBox, start } from './support.ts';

/** Another install of this build, from which the daemon is started. */
function earlierInstall(box) {
  const folder = path.join(box.root, 'earlier');
  fs.cpSync(path.join(REPO, 'dist'), path.join(folder, 'dist'), { recursive: true });
  fs.copyFileSync(path.join(REPO, 'package.json'), path.join(folder, 'package.json'));
  for (const name of ['node_modules', 'catalog']) fs.symlinkSync(path.join(REPO, name), path.join(folder, name));
  const cli = path.join(folder, 'dist/cli/tack.cjs');
  return {
    cli,
    startDaemon: (env = {}) => JSON.parse(box.run('node', [cli, 'daemon', 'start', '--json'], { env }).stdout).pid,
    remove: () => fs.renameSync(folder, `${folder}-gone`),
  };
}

const daemonPid = (box) => readAddress(box.host)?.pid;

test('a daemon whose install goes as soon as it has started still runs tasks', async () => {
  const box = sandbox({ git: false });
  const earlier = earlierInstall(box);
  earlier.startDaemon();
  earlier.remove();
  const queue = openLocalQueue(box.host);
  await queue.transaction((tx) => addTask(tx, { job: job({ text: 'true', shell: true, workspace: box.project }) }));
  await eventually(async () => (await getTask(queue, 1)).task.state).toBe('succeeded');
  await queue.close();
});

test('any command replaces an idle daemon whose install is gone, and the new one has its variables', () => {
  const box = sandbox({ git: false });
  const earlier = earlierInstall(box);
  const pid = earlier.startDaemon({ COLOUR: 'teal' });
  earlier.remove();
  const status = box.json(['daemon', 'status']);
  expect(status).toMatchObject({ running: true, onDemand: false, outdated: false });
  expect(status.pid).not.toBe(pid);
  expect(box.json(['task', 'add', '--shell', 'echo $COLOUR', '--env', 'COLOUR', '--wait']).result).toBe('teal');
});

test('while the earlier install is there, only sync moves the daemon, and not before its work has ended', async () => {
  const box = runBox();
  const pid = earlierInstall(box).startDaemon();
  const { id } = start(box, [{ until: box.path('~/go') }]);
  await reach(box, id, 'running');
  expect(box.json(['daemon', 'status'])).toMatchObject({ pid, outdated: false });
  expect(box.tack(['sync', '--yes']).stderr).toContain('replaced once no work is under way');
  box.write({ '~/go': '' });
  await reach(box, id, 'succeeded');
  await eventually(() => !isAlive(pid) && daemonPid(box) !== undefined).toBe(true);
  expect(box.json(['daemon', 'status'])).toMatchObject({ onDemand: false, outdated: false });
});

test('a daemon under a service manager makes way too, and one in the foreground is left to its user', async () => {
  const box = sandbox({ git: false });
  const earlier = earlierInstall(box);
  const elsewhere = { env: { TACK_HOME: box.path('~/elsewhere') } };
  const supervised = box.start('node', [earlier.cli, 'daemon', 'serve', '--supervised']);
  const own = box.start('node', [earlier.cli, 'daemon'], elsewhere);
  try {
    await eventually(() => [supervised, own].every(({ output }) => output.stdout.includes('started'))).toBe(true);
    earlier.remove();
    await box.start('tack', ['daemon', 'status']).done;
    expect((await supervised.done).code).toBe(0);
    expect(box.json(['daemon', 'status'])).toMatchObject({ running: true, onDemand: false, outdated: false });
    expect(box.tack(['daemon', 'status'], elsewhere).stdout).toContain('Run `tack daemon stop`');
  } finally {
    own.child.kill();
    await own.done;
  }
});
