import { join } from 'node:path';
import { type Activity, activityDuring } from './activity.ts';
import { CLOCK_SLACK_MS } from './changes.ts';
import { bornAt, Disk, parentsOf } from './disk.ts';
import type { Change, Step } from './model.ts';
import { paced } from './paced.ts';
import type { Store } from './store.ts';

/** Time for a harness's other hooks, such as a formatter, to finish with a file after the last logged event. */
const SETTLING_MS = 5000;

const [NONE, POSSIBLE, LIKELY, NAMED] = [0, 1, 2, 3];

/**
 * Marks the changes that are not this agent's alone. A change is its own if one of its calls named the file, or was
 * running when the file changed, and no other conversation has as good a claim. The times of `formatted` files
 * say nothing: they were the agent's when our formatter rewrote them.
 */
export async function markAuthors(store: Store, step: Step, stopped: boolean, formatted: string[]): Promise<void> {
  if (step.changes.length === 0) return;
  const { own, others } = await activityDuring(store, step, stopped);
  const disk = new Disk(store.root);
  // A harness may have tools that fire no hook.
  step.unconfirmed = !own.madeCalls && step.kind === 'turn';
  for await (const change of paced(step.changes)) {
    const wasFormatted = formatted.includes(join(store.root, change.path));
    const mine = Math.max(claim(own, change, disk), wasFormatted ? LIKELY : NONE);
    const theirs = Math.max(NONE, ...others.map((other) => claim(other, change, disk)));
    const changedLater = !stopped && (disk.file(change.path)?.ctimeMs ?? 0) > lastMoment(own) + SETTLING_MS;
    if (theirs > mine || (mine === NONE && own.madeCalls)) change.by = 'other';
    else if (mine > NONE && (theirs === mine || changedLater)) change.by = 'both';
  }
}

const lastMoment = ({ lastAt, periods }: Activity) => Math.max(lastAt, ...periods.map(({ to }) => to));

function claim({ named, periods }: Activity, { path, before, after }: Change, disk: Disk): number {
  const parents = parentsOf(path);
  if (named.has(path) || parents.some((folder) => named.has(folder))) return NAMED;
  const stats = disk.stat(path);
  let fitting = periods;
  if (stats && after) {
    // Moving a folder changes its own time, not that of the files in it.
    const arrived = before ? [] : [bornAt(stats), ...parents.map((folder) => disk.stat(folder)?.ctimeMs ?? 0)];
    const isOld = (time: number) => periods.every(({ from }) => time < from - CLOCK_SLACK_MS);
    const times = [stats.ctimeMs, ...(isOld(stats.ctimeMs) ? arrived : arrived.slice(0, 1))];
    fitting = periods.filter(({ from, to }) => times.some((time) => time >= from - CLOCK_SLACK_MS && time <= to + 1));
  } else {
    // A removal leaves only its folder's time, which is no earlier than the removal.
    const folder = ['.', ...parents].map((name) => disk.stat(name)).findLast((found) => found?.isDirectory());
    const time = folder?.ctimeMs ?? Number.POSITIVE_INFINITY;
    fitting = periods.filter(({ from }) => time >= from - CLOCK_SLACK_MS);
    if (fitting.length > 0 && fitting.every(({ to }) => time > to + 1)) return POSSIBLE;
  }
  return fitting.some(({ sure }) => sure) ? LIKELY : fitting.length > 0 ? POSSIBLE : NONE;
}
