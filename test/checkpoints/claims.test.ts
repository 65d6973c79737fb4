import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimsOf, LIKELY, NAMED, NONE, POSSIBLE } from '../../src/checkpoints/claims.ts';
import { bornAt, parentsOf } from '../../src/checkpoints/disk.ts';

/** The rule for one conversation, spelled out period by period. */
function plainClaim({ named, periods }, { path, before, after }, disk) {
  const parents = parentsOf(path);
  if ([path, ...parents].some((name) => named.has(name))) return NAMED;
  const stats = disk.stat(path);
  let fitting = periods;
  if (after) {
    const arrived = before ? [] : [bornAt(stats), ...parents.map((folder) => disk.stat(folder).ctimeMs)];
    const isOld = periods.every(({ from }) => stats.ctimeMs < from - 20);
    const times = [stats.ctimeMs, ...(isOld ? arrived : arrived.slice(0, 1))];
    fitting = periods.filter(({ from, to }) => times.some((time) => time >= from - 20 && time <= to + 1));
  } else {
    const time = disk.stat(parents.at(-1)).ctimeMs;
    fitting = periods.filter(({ from }) => time >= from - 20);
    if (fitting.length > 0 && fitting.every(({ to }) => time > to + 1)) return POSSIBLE;
  }
  return fitting.some(({ sure }) => sure) ? LIKELY : fitting.length > 0 ? POSSIBLE : NONE;
}

test('the claim of many conversations is the best of their own', () => {
  const time = fc.integer({ min: 0, max: 400 }).map((halves) => halves / 2);
  const period = fc
    .tuple(fc.nat(200), fc.constantFrom(0, 1, 5, 30, Number.POSITIVE_INFINITY), fc.boolean())
    .map(([from, length, sure]) => ({ from, to: from + length, sure }));
  const named = fc.subarray(['x', 'y', 'z', 'w', 'v', 'a/b'], { maxLength: 1 }).map((names) => new Set(names));
  const activities = fc.array(fc.record({ named, periods: fc.array(period, { maxLength: 3 }) }), { maxLength: 4 });
  const stats = fc.record({ ctimeMs: time, birthtimeMs: time, isDirectory: fc.constant(() => true) });
  const entries = fc.record({ '.': stats, a: stats, 'a/b': stats, 'a/b/c': stats });
  const change = fc.record({ path: fc.constant('a/b/c'), before: fc.boolean(), after: fc.boolean() });
  const agrees = (all, found, changed) => {
    const disk = { stat: (file) => found[file] };
    const best = Math.max(NONE, ...all.map((activity) => plainClaim(activity, changed, disk)));
    expect(claimsOf(all, disk)(changed)).toBe(best);
  };
  fc.assert(fc.property(activities, entries, change, agrees), { seed: 1, numRuns: 5000 });
});

test('a change is looked at once, not once for each conversation', () => {
  const activities = Array.from({ length: 2000 }, (_, i) => ({
    named: new Set([`other-${i}`]),
    periods: [{ from: i * 100, to: i * 100 + 50, sure: true }],
  }));
  let looks = 0;
  const claim = claimsOf(activities, { stat: (file) => ++looks && { ctimeMs: Number(file) * 4 } });
  const claims = Array.from({ length: 50_000 }, (_, i) => claim({ path: String(i), before: {}, after: {} }));
  expect([claims[0], claims[15], claims[49_980]]).toEqual([LIKELY, NONE, LIKELY]);
  expect(looks).toBe(50_000);
});
