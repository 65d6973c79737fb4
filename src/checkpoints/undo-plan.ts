import fs from 'node:fs';
import path from 'node:path';
import { tryGit } from '../base/git.ts';
import { bornAt, Disk, parentsOf } from './disk.ts';
import { databaseOf, journalsOf } from './journals.ts';
import { rescueBytes } from './limits.ts';
import { type Change, isLink, isSame, type Version } from './model.ts';
import { exportBlobs, saveFiles } from './objects.ts';
import type { Store } from './store.ts';

export interface Conflict {
  path: string;
  reason: string;
  /** Whether `--force` would settle it. */
  forcible: boolean;
}

export interface UndoPlan {
  /** From what is on disk now to what will be. */
  changes: Change[];
  /** The files among them in which later edits are kept. */
  merged: string[];
  conflicts: Conflict[];
}

/** Works out how to take these changes back while keeping all edits made since. It writes nothing to the tree. */
export async function planUndo(
  store: Store,
  changes: readonly Change[],
  force: boolean,
  startedAt: number,
): Promise<UndoPlan> {
  const disk = new Disk(store.root);
  const now = await saveFiles(
    store,
    disk,
    changes.map((change) => change.path),
    rescueBytes(store.limits),
  );
  const plan: UndoPlan = { changes: [], merged: [], conflicts: [] };
  const sides = changes.flatMap(({ path, before, after }) =>
    now.has(path) && before && after && now.get(path)?.blob !== after.blob ? [now.get(path), before, after] : [],
  );
  const blobs =
    sides.length > 0
      ? await exportBlobs(
          store,
          sides.flatMap((side) => side?.blob ?? []),
        )
      : '';

  for (const change of changes) {
    const { path, before, after } = change;
    const current = now.get(path);
    if (!current && disk.file(path)) {
      plan.conflicts.push({ path, reason: 'it cannot be read, or is too large to keep a copy of', forcible: false });
      continue;
    }
    if (isSame(current, before)) continue;
    let result: Version | undefined | string = before;
    // Even a reader rewrites this index.
    if (path.endsWith('-shm') && databaseOf(path) !== path) result = before;
    else if (change.by === 'both' && !force) result = 'someone else changed it during the same turn';
    else if (!isSame(current, after)) result = await reconcile(store, blobs, change, current);
    if (typeof result === 'string' && !force) plan.conflicts.push({ path, reason: result, forcible: true });
    else {
      const target = typeof result === 'string' ? before : result;
      if (isSame(current, target)) continue;
      plan.changes.push({ path, before: current, after: target });
      if (target?.blob !== before?.blob) plan.merged.push(path);
    }
  }
  return withoutBlocked(await withJournals(plan, store, disk, changes, { force, startedAt }), store.root, disk);
}

/** The file without the step's change but with the later ones, or why there is no such thing. */
async function reconcile(store: Store, blobs: string, { before, after }: Change, current: Version | undefined) {
  if (!current) return 'it has been deleted since';
  if (!before) return current.blob === after?.blob ? undefined : 'it was new then, and has been edited since';
  if (!after) return 'it has been created again since';
  if ([before, after, current].some(isLink)) return 'the link has been changed since';
  const mode = current.mode === after.mode ? before.mode : current.mode;
  if (current.blob === after.blob || current.blob === before.blob) return { blob: before.blob, mode };
  if (before.blob === after.blob) return { blob: current.blob, mode };
  const merged = path.join(blobs, 'merged');
  fs.copyFileSync(path.join(blobs, current.blob), merged);
  const sides = [merged, path.join(blobs, after.blob), path.join(blobs, before.blob)];
  const { code, stderr } = await tryGit(store.gitHost(), ['merge-file', ...sides]);
  if (/binary/.test(stderr)) return 'it is a binary file, and has been changed since';
  if (code !== 0) return 'the same lines have been edited since';
  return { blob: (await store.git(['hash-object', '-w', '--no-filters', merged])).trim(), mode };
}

/** A database and its journals go back together or not at all. One that the step has not seen is removed. */
async function withJournals(
  plan: UndoPlan,
  store: Store,
  disk: Disk,
  changes: readonly Change[],
  how: { force: boolean; startedAt: number },
): Promise<UndoPlan> {
  const known = new Set(changes.map((change) => change.path));
  const others = plan.changes.flatMap((change) => journalsOf(change.path)).filter((file) => !known.has(file));
  for (const [path, before] of await saveFiles(store, disk, others, rescueBytes(store.limits))) {
    const stats = disk.file(path);
    const hasOlderRows = !path.endsWith('-shm') && stats?.size && bornAt(stats) < how.startedAt;
    if (hasOlderRows && !how.force)
      plan.conflicts.push({ path, reason: 'it holds rows from before that are in no checkpoint', forcible: true });
    else plan.changes.push({ path, before });
  }
  const held = new Set(plan.conflicts.map((conflict) => databaseOf(conflict.path)));
  return { ...plan, changes: plan.changes.filter((change) => !held.has(databaseOf(change.path))) };
}

/** A file cannot come back where a folder with other files stands, nor below a file or link. */
function withoutBlocked(plan: UndoPlan, root: string, disk: Disk): UndoPlan {
  const removed = new Set(plan.changes.filter((change) => !change.after).map((change) => change.path));
  const empties = (name: string): boolean =>
    disk.stat(name)?.isDirectory()
      ? fs.readdirSync(path.join(root, name)).every((child) => empties(`${name}/${child}`))
      : removed.has(name);
  const changes = plan.changes.filter(({ path: file, before, after }) => {
    if (!after || before) return true;
    const isInTheWay = (name: string) => disk.stat(name) && !empties(name);
    const notFolders = parentsOf(file).filter((name) => !disk.stat(name)?.isDirectory());
    const obstacle = [...notFolders, file].find(isInTheWay);
    if (obstacle) plan.conflicts.push({ path: file, reason: `${obstacle} is in the way`, forcible: false });
    return !obstacle;
  });
  return { ...plan, changes };
}
