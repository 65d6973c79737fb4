import { expect, test } from 'vitest';
import { localFence } from '../../src/queue/fence.ts';
import { pushWork } from '../../src/queue/jobs/clone.ts';
import { deliverTo } from '../../src/queue/jobs/deliver.ts';
import { sandbox } from '../support/index.ts';
import { publish } from './machines.ts';
import { job, mockService } from './support.ts';

const task = { id: 1, createdAt: 1, state: 'succeeded', title: 'A' };

test('a delivery is neither begun nor tried again once the fence is down', async () => {
  const fence = localFence();
  const hook = await mockService(() => {
    fence.fall();
    return [503, ''];
  });
  const box = sandbox({ git: false });
  for (const target of [hook.url, hook.url, `file:${box.path('out.md')}`]) {
    expect(await deliverTo(box.host, { task, job: job() }, target, true, fence)).toBeUndefined();
  }
  expect([hook.requests.length, box.exists('out.md')]).toEqual([1, false]);
});

test('work is pushed only while the fence stands', async () => {
  const box = sandbox();
  const origin = publish(box);
  const fence = localFence();
  const push = () => {
    box.commit();
    const attempt = { host: box.host, task, fence, signal: new AbortController().signal };
    return pushWork(attempt, box.project, box.git('rev-parse', 'HEAD').trim(), '');
  };
  await push();
  fence.fall();
  await expect(push()).rejects.toThrow('It was stopped');
  expect(box.git('-C', origin, 'rev-parse', 'tack/task-1-1')).toBe(box.git('rev-parse', 'HEAD~'));
});
