import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../base/files.ts';
import { tryLock } from '../base/lock.ts';
import { DAY_MS } from '../base/time.ts';
import type { Step } from './model.ts';
import { blobEntries, treeOf } from './objects.ts';
import { lockOf, readState, type Store, storesFolder } from './store.ts';

const MAX_STEPS = 500;
/** All working trees together may take this many times the cap of one. */
const TOTAL_SHARES = 4;

/** Once a day, or when the store may have passed its cap: drops old steps, and the content that only they needed. */
export async function pruneIfDue(store: Store): Promise<void> {
  const { state, limits, host } = store;
  if (state.bytes <= limits.storeBytes && host.now() - state.prunedAt < DAY_MS) return;
  const all = store.steps();
  let kept = all.filter((step) => host.now() - step.checkedAt <= limits.keepMs).slice(-MAX_STEPS);
  for (;;) {
    for (const step of all) if (!kept.includes(step)) store.removeStep(step.id);
    await collectGarbage(store, kept);
    // Some room is left, so that the next turn does not prune again. The latest step always stays.
    if (state.bytes <= limits.storeBytes * 0.75 || kept.length <= 1) break;
    kept = kept.slice(Math.ceil(kept.length / 3));
  }
  state.prunedAt = host.now();
  removeIdleStores(store);
}

async function collectGarbage(store: Store, steps: Step[]): Promise<void> {
  const { open, latest } = store.state;
  const versions = [
    ...[...steps, ...open].flatMap((step) => step.changes.flatMap(({ before, after }) => [before, after])),
    ...open.flatMap((step) => step.rescued.map(([, version]) => version)),
  ];
  const blobs = await treeOf(store, blobEntries(versions.flatMap((version) => version?.blob ?? [])));
  const refs = store.path('git/refs/keep');
  fs.rmSync(refs, { recursive: true, force: true });
  fs.mkdirSync(refs);
  for (const tree of [blobs, ...open.map((step) => step.start.tree), ...(latest ? [latest.tree] : [])]) {
    fs.writeFileSync(path.join(refs, `tree-${tree}`), `${tree}\n`);
  }
  await store.git(['repack', '-adnq', '--window=0', '--no-write-bitmap-index']);
  await store.git(['prune']);
  const sizes = (await store.git(['count-objects', '-v'])).matchAll(/^size\S*: (\d+)/gm);
  store.state.bytes = [...sizes].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);
}

/** Removes the stores of other working trees, longest unused first, if they have expired or the total is too large. */
export function removeIdleStores({ host, limits, folder: own, state }: Store): void {
  const others = listFolder(storesFolder(host))
    .map(({ name }) => path.join(storesFolder(host), name))
    .flatMap((folder) => {
      try {
        const other = folder === own ? undefined : readState(folder);
        return other ? [{ folder, ...other }] : [];
      } catch {
        // Damaged, or a newer version's: not ours to judge.
        return [];
      }
    })
    .sort((a, b) => a.usedAt - b.usedAt);
  let total = others.reduce((sum, { bytes }) => sum + bytes, state.bytes);
  for (const other of others) {
    const isExpired = host.now() - other.usedAt > other.limits.keepMs;
    const isCrowdedOut = total > TOTAL_SHARES * Math.max(limits.storeBytes, other.limits.storeBytes);
    const release = (isExpired || isCrowdedOut) && tryLock(lockOf(host, other.folder));
    if (!release) continue;
    try {
      fs.rmSync(other.folder, { recursive: true, force: true });
      total -= other.bytes;
    } finally {
      release();
    }
  }
}
