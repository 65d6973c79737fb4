import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { timeAlive } from '../../src/runs/standing.ts';
import { addEvent, getRun, pendingRequests } from '../../src/runs/store.ts';
import { addPastRuns } from '../dashboard/history.ts';
import { REPO, TACK } from '../support/sandbox.ts';
import { eventually, logOf, reach, runBox, start, task } from './support.ts';

test('the list says what changed, what failed and why, however many runs came after', () => {
  const box = runBox();
  const done = start(box, [{ write: 'a' }, { write: 'b' }], '--wait');
  const failed = start(box, [{ error: 'No credit left' }], '--wait');
  const idle = start(box, [{ say: 'Nothing to do' }], '--wait');
  expect(box.tack(['runs', 'show', idle.id]).stdout).toContain('It changed no file');
  addPastRuns(box, 25);
  const { stdout } = box.tack(['runs']);
  expect(stdout).toMatch(new RegExp(`${done.id} +succeeded .* 2 files`));
  expect(stdout).toContain(`${failed.id} failed: No credit left`);
  expect(stdout).not.toContain(idle.id);
  expect(box.json(['runs', '--limit', '2']).runs).toHaveLength(2);
  expect(box.json(['dashboard']).rows.slice(0, 2)).toMatchObject([{ id: failed.id }, { id: done.id }]);
});

test('a run is shown as merged only while all of its work is', () => {
  const box = runBox();
  const { id } = start(box, [{ write: 'a' }], '--wait');
  const shown = () => [
    box.tack(['runs']).stdout.split('\n')[1].split(/ +/)[1],
    box.json(['dashboard']).rows[0].status.text,
  ];
  box.tack(['runs', 'merge', id]);
  const { endedAt } = getRun(box.host, id);
  const asked = box.json(['runs', 'resume', id, 'Why?', '--wait']);
  expect(shown()).toEqual(['merged', 'merged']);
  expect(timeAlive(asked, 0)).toBeLessThan(asked.endedAt - asked.startedAt);
  expect(asked.endedMs).toBeLessThan(asked.endedAt - endedAt);
  box.tack(['runs', 'resume', id, task([{ write: 'a', content: 'theirs' }]), '--wait']);
  expect(shown()).toEqual(['succeeded', 'succeeded']);
  box.write({ a: 'ours' });
  box.git('commit', '-qam', 'Ours');
  box.tack(['runs', 'merge', id]);
  expect(shown()).toEqual(['conflict', 'conflict']);
  expect(box.json(['dashboard']).detail.actions).toContainEqual(expect.objectContaining({ name: 'resolve' }));
});

test('interrupted runs are resumed together and told to go on, and a message continues an ended run', async () => {
  const box = runBox();
  const ids = [1, 2].map(() => start(box, [{ say: 'Working' }, { sleep: 600_000 }]).id);
  for (const id of ids) await eventually(() => logOf(box, id)).toContain('\nWorking');
  box.tack(['runs', 'send', ids[0], 'Keep the API']);
  box.tack(['daemon', 'stop']);
  expect(box.tack(['runs']).stdout).toContain('tack runs resume --all');
  expect(box.tack(['runs', 'resume', ...ids])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('names a run'),
  });
  const { runs } = box.json(['runs', 'resume', '--all', '--wait']);
  expect(runs.map(({ summary }) => summary)).toEqual([
    expect.stringMatching(/Keep the API\s+You were interrupted/),
    expect.stringContaining('You were interrupted'),
  ]);
  expect(box.tack(['runs', 'send', ids[1], 'One more']).stdout).toMatch(/Resumed run|succeeded/);
  await eventually(() => getRun(box.host, ids[1]).summary).toBe('Heard: One more');
});

test('a command that was permitted for good is not asked about again, and any other is', async () => {
  const box = runBox();
  const { id } = start(box, [{ ask: 'make site' }, { ask: 'make site' }, { ask: 'make site deploy' }]);
  await reach(box, id, 'waiting');
  expect(box.tack(['runs', 'approve', id, '--always']).code).toBe(1);
  await box.tackAsHuman(['runs', 'approve', '--always'], [[/until the run ends/, 'y']]);
  await eventually(() => pendingRequests(box.host)).toMatchObject([{ text: 'make site deploy' }]);
});

test('a sentence that pauses is followed on one line', async () => {
  const box = runBox();
  const { id } = start(box, [{ sleep: 600_000 }]);
  const { output, done } = box.start(process.execPath, [TACK, 'runs', 'logs', id, '--follow']);
  addEvent(box.host, id, { kind: 'text', text: 'Tests ' });
  await eventually(() => output.stdout).toContain('Tests');
  addEvent(box.host, id, { kind: 'text', text: 'pass.', continues: true });
  box.tack(['runs', 'stop', id]);
  expect((await done).stdout).toContain('Tests pass.\n');
});

test('a daemon at work goes on working after an upgrade has replaced its code', async () => {
  const box = runBox();
  const installed = path.join(box.root, 'installed');
  fs.cpSync(path.join(REPO, 'dist'), path.join(installed, 'dist'), { recursive: true });
  fs.copyFileSync(path.join(REPO, 'package.json'), path.join(installed, 'package.json'));
  for (const name of ['node_modules', 'catalog']) fs.symlinkSync(path.join(REPO, name), path.join(installed, name));
  box.run('node', [path.join(installed, 'dist/cli/tack.cjs'), 'daemon', 'start']);
  const live = start(box, [{ sleep: 600_000 }]);
  await sleep(1500);
  await reach(box, live.id, 'running');
  box.json(['daemon', 'status']);
  fs.rmSync(path.join(installed, 'dist/cli'), { recursive: true });
  // A variant needs code that the daemon has not loaded yet.
  expect(start(box, [{ say: 'Hello' }], '--wait', '--profile', 'minimal')).toMatchObject({ state: 'succeeded' });
});

test('following ends quietly when its reader goes in the middle of a sentence', async () => {
  const box = runBox();
  const { id } = start(box, [{ sleep: 600_000 }]);
  await reach(box, id, 'running');
  const line = `"$0" "$1" runs logs ${id} --follow | grep -m 1 Word; echo ended`;
  const { output, done } = box.start('sh', ['-c', line, process.execPath, TACK]);
  await eventually(() => {
    addEvent(box.host, id, { kind: 'text', text: 'Word\n', continues: true });
    return output.stdout;
  }).toContain('ended');
  expect((await done).stderr).toBe('');
});

test('an uninstall names live runs and unmerged work before it asks, and that work can still be merged', async () => {
  const box = runBox();
  const [done, merged] = [start(box, [{ write: 'a' }], '--wait'), start(box, [{ write: 'b' }], '--wait')];
  box.json(['runs', 'merge', merged.id]);
  const live = start(box, [{ sleep: 600_000 }]);
  await reach(box, live.id, 'running');
  const asked = box.tack(['uninstall']);
  expect(asked.code).toBe(2);
  expect(asked.stdout).toMatch(
    new RegExp(`1 run is live, 1 has unmerged work.*stop ${live.id}.*merge ${done.id}.*tack trust.*3 branches`, 's'),
  );
  const { runs, next } = box.json(['uninstall', '--yes']);
  expect(runs).toMatchObject({ live: [live.id], unmerged: [done.id] });
  expect(next.join('\n')).toMatch(/share\/tack\. Do not delete it yet: 1 run is live/);
  expect(box.tack(['runs', 'merge', done.id]).stderr).toMatch(/An uninstall withdraws trust.*`tack trust`/);
  box.tack(['trust', '--yes']);
  expect(box.json(['runs', 'merge', done.id]).merges).toMatchObject([{ state: 'merged' }]);
  box.json(['runs', 'stop', live.id]);
  expect(box.tack(['uninstall', '--yes']).stdout).toContain('Delete it if');
});

test('a failed run asks for nothing once another has taken over its worktree, until it is resumed itself', () => {
  const box = runBox();
  const failed = start(box, [{ write: 'a' }, { error: 'No credit left' }], '--wait');
  const next = start(box, [{ write: 'b' }], '--wait', '--in', failed.id);
  expect(box.tack(['runs']).stdout).not.toContain('failed: No credit');
  expect(box.tack(['runs', 'show', failed.id]).stdout).toContain(`taken over by run ${next.id}`);
  expect(box.json(['runs', 'resume', failed.id, '--wait']).takenOverBy).toBeUndefined();
});
