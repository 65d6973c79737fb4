import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/index.ts';

test('a reader that leaves early ends the command quietly, and a slow one gets every byte', () => {
  const box = sandbox();
  const whole = box.tack(['catalog', 'items', '--json']).stdout;
  expect(box.run('sh', ['-c', 'tack catalog items --json | true'])).toMatchObject({ code: 0, stderr: '' });
  expect(box.run('sh', ['-c', 'tack catalog items --json | { sleep 1; cat; }']).stdout).toBe(whole);
});

test.runIf(fs.existsSync('/dev/full'))('output that cannot be written is an error', () => {
  const box = sandbox();
  for (const json of ['', '--json']) {
    const { code, stderr } = box.run('sh', ['-c', `tack hooks ${json} > /dev/full`]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: The disk is full.*\n.*\n$/)]);
  }
});
