import { join } from 'node:path';
import { activityDuring } from './activity.ts';
import { claimsOf, LIKELY, NONE } from './claims.ts';
import { Disk } from './disk.ts';
import type { Step } from './model.ts';
import { paced } from './paced.ts';
import type { Store } from './store.ts';

/** Time for a harness's other hooks, such as a formatter, to finish with a file after the last logged event. */
const SETTLING_MS = 5000;

/**
 * Marks the changes that are not this agent's alone. A change is its own if one of its calls named the file, or was
 * running when the file changed, and no other conversation has as good a claim. The times of `formatted` files
 * say nothing: they were the agent's when our formatter rewrote them.
 */
export async function markAuthors(store: Store, step: Step, stopped: boolean, formatted: string[]): Promise<void> {
  if (step.changes.length === 0) return;
  const { own, others } = await activityDuring(store, step, stopped);
  const disk = new Disk(store.root);
  const [ownClaim, othersClaim] = [claimsOf([own], disk), claimsOf(others, disk)];
  const formattedFiles = new Set(formatted);
  const lastMoment = own.periods.reduce((last, { to }) => Math.max(last, to), own.lastAt);
  // A harness may have tools that fire no hook.
  step.unconfirmed = !own.madeCalls && step.kind === 'turn';
  for await (const change of paced(step.changes)) {
    const wasFormatted = formattedFiles.has(join(store.root, change.path));
    const mine = Math.max(ownClaim(change), wasFormatted ? LIKELY : NONE);
    const theirs = othersClaim(change);
    const changedLater = !stopped && (disk.file(change.path)?.ctimeMs ?? 0) > lastMoment + SETTLING_MS;
    if (theirs > mine || (mine === NONE && own.madeCalls)) change.by = 'other';
    else if (mine > NONE && (theirs === mine || changedLater)) change.by = 'both';
  }
}
