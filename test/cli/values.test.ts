import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellWord, shorten } from '../../src/base/words.ts';
import { amount, dollars, duration, formatDuration, fraction, someOf } from '../../src/cli/values.ts';
import { sandbox } from '../support/index.ts';

test('times, counts and sums are read as people write them', () => {
  expect(['90s', '1h30m', '1.5H', '2 h', '250ms', '1w', '0'].map(duration)).toEqual([
    90_000, 5_400_000, 5_400_000, 7_200_000, 250, 604_800_000, 0,
  ]);
  expect(['20', '500k', '1.5M', '100,000'].map(amount)).toEqual([20, 500_000, 1_500_000, 100_000]);
  expect(['5', '$0.50', '.25'].map(dollars)).toEqual([5, 0.5, 0.25]);
  expect(someOf(['a', 'b'])('B，a', ['a'])).toEqual(['a', 'b']);
  for (const read of [duration, amount, dollars, fraction]) {
    for (const value of ['', '-1', '1e3', 'many']) expect(() => read(value)).toThrow('is not');
  }
});

test('a time without a unit is refused, so that pruning "7" cannot mean seconds', () => {
  const { code, stderr } = sandbox().tack(['task', 'prune', '--older-than', '7', '--yes']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('7d')]);
});

test('a printed time reads back as itself', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 5000 }), fc.constantFrom(1, 1000, 60_000, 86_400_000), (many, unit) => {
      expect(duration(formatDuration(many * unit))).toBe(many * unit);
    }),
    { seed: 1 },
  );
});

test('shortened text fits, and keeps whole characters', () => {
  expect([shorten('abcd', 4), shorten('abcde', 4), shorten('ab😀cd', 4)]).toEqual(['abcd', 'abc…', 'ab…']);
});

test('a shell reads a quoted word back', () => {
  const words = ['plain.md', '计划.md', "it's here", '$HOME `id` *', '~', ''];
  const { stdout } = sandbox({ git: false }).run('sh', ['-c', `printf '%s\\n' ${words.map(shellWord).join(' ')}`]);
  expect(stdout).toBe(`${words.join('\n')}\n`);
});
