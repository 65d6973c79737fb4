import type { Activity, Period } from './activity.ts';
import { CLOCK_SLACK_MS } from './changes.ts';
import { bornAt, type Disk, parentsOf } from './disk.ts';
import type { Change } from './model.ts';
import { highestRankAt } from './spans.ts';

export const [NONE, POSSIBLE, LIKELY, NAMED] = [0, 1, 2, 3];

const isSure = ({ sure }: Period) => sure;
const startOf = (periods: Period[]) =>
  periods.reduce((first, { from }) => Math.min(first, from - CLOCK_SLACK_MS), Number.POSITIVE_INFINITY);

/** Gives a function for the best claim that any of these conversations has to a change, however many they are. */
export function claimsOf(activities: readonly Activity[], disk: Disk): (change: Change) => number {
  const named = new Set(activities.flatMap((activity) => [...activity.named]));
  // A span's rank is when its conversation first could write.
  const spans = activities.flatMap(({ periods }) => {
    const [rank, firstSure] = [startOf(periods), startOf(periods.filter(isSure))];
    return periods.map(({ from, to, sure }) => ({ from: from - CLOCK_SLACK_MS, to: to + 1, sure, rank, firstSure }));
  });
  const firstStart = startOf(activities.flatMap(({ periods }) => periods));
  const anyCall = highestRankAt(spans);
  const sureCall = highestRankAt(spans.filter(isSure));
  const callAfterSureOne = highestRankAt(
    spans
      .map((span) => ({ ...span, from: Math.max(span.from, span.firstSure) }))
      .filter(({ from }) => Number.isFinite(from)),
  );

  return ({ path, before, after }) => {
    const parents = parentsOf(path);
    if (named.has(path) || parents.some((folder) => named.has(folder))) return NAMED;
    const stats = disk.stat(path);
    if (stats && after) {
      const times = before ? [stats.ctimeMs] : [stats.ctimeMs, bornAt(stats)];
      // Moving a folder changes its own time, not that of the files in it, which are then older than the mover's calls.
      const moves = before ? [] : parents.map((folder) => disk.stat(folder)?.ctimeMs ?? 0);
      const fits = (callAt: typeof anyCall) =>
        times.some((time) => Number.isFinite(callAt(time))) || moves.some((time) => callAt(time) > stats.ctimeMs);
      return fits(sureCall) ? LIKELY : fits(anyCall) ? POSSIBLE : NONE;
    }
    // A removal leaves only its folder's time, which is no earlier than the removal.
    const folder = ['.', ...parents].map((name) => disk.stat(name)).findLast((found) => found?.isDirectory());
    const time = folder?.ctimeMs ?? Number.MAX_VALUE;
    return Number.isFinite(callAfterSureOne(time)) ? LIKELY : time >= firstStart ? POSSIBLE : NONE;
  };
}
