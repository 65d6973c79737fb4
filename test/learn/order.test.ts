import { afterEach, expect, test } from 'vitest';
import { findProject } from '../../src/base/project.ts';
import { closeLog } from '../../src/hooks/log/log.ts';
import { withInstincts } from '../../src/learn/learn.ts';
import { sandbox } from '../support/index.ts';
import { ok, writeLog } from './log.ts';

afterEach(closeLog);

test('two commands that are run in no order teach none', async () => {
  const box = sandbox({ git: false });
  let seed = 7;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return ok(seed % 2 ? 'npm test' : 'make lint');
  };
  const conversations = Array.from({ length: 20 }, () => Array.from({ length: 30 }, pick));
  writeLog(box, conversations);
  expect(await withInstincts(box.host, findProject(box.host), ({ own }) => own.all)).toEqual([]);
});
