import fs from 'node:fs';
import path from 'node:path';
import { explainError, TackError } from '../base/errors.ts';
import { listFolder, TEMPORARY_SUFFIX } from '../base/files.ts';
import { removeLeftovers } from '../base/leftovers.ts';
import { CLOCK_SLACK_MS } from './changes.ts';
import { bornAt, Disk, parentsOf } from './disk.ts';
import { type Change, isLink, type Step, type Version } from './model.ts';
import { exportBlobs } from './objects.ts';
import { close, open } from './record.ts';
import { takeSnapshot } from './snapshot.ts';
import type { Store } from './store.ts';

/** Carries out a plan's changes, and returns the id of the step that takes them back. */
export async function applyUndo(store: Store, target: Step, changes: Change[], inPart: boolean): Promise<number> {
  const blobs = await exportBlobs(
    store,
    changes.flatMap(({ after }) => after?.blob ?? []),
  );
  // An open turn is cut in two around the undo, which is no part of the agent's work.
  const interrupted = store.state.open.filter((step) => step.kind === 'turn');
  close(store, store.state.open);
  const now = store.host.now();
  const id = store.state.nextId++;
  const label = `Undo of ${target.id}: ${target.label}`.slice(0, 200);
  const about = { id, kind: 'undo', label, undoes: { id: target.id, inPart } } as const;
  // Recorded first, so that an undo that is cut short can be taken back too.
  store.saveState();
  store.saveStep({
    ...about,
    undoes: { id: target.id, inPart: true },
    startedAt: now,
    checkedAt: now,
    changes,
    unsaved: [],
  });
  try {
    for (const folder of new Set(changes.map((change) => path.dirname(change.path))))
      removeLeftovers(path.join(store.root, folder));
    removeFiles(store.root, changes, target.startedAt);
    for (const { path: file, after } of changes) if (after) restore(path.join(store.root, file), blobs, after);
  } catch (cause) {
    throw new TackError(`The undo stopped part of the way: ${explainError(cause).message}`, {
      hint: `Put that right and run \`tack undo ${target.id}\` again, or go back with \`tack undo ${id}\`.`,
      cause,
    });
  }
  store.saveStep({ ...about, startedAt: now, checkedAt: store.host.now(), changes, unsaved: [] });
  for (const { harness, conversation, label } of interrupted) {
    open(store, { kind: 'turn', harness, conversation, label }, await takeSnapshot(store), store.host.now());
  }
  return id;
}

/** Folders that are left empty go too, if the step made them or moved them here. */
function removeFiles(root: string, changes: Change[], since: number): void {
  const files = changes.filter((change) => !change.after).map((change) => change.path);
  const disk = new Disk(root);
  const isOld = (name: string) => {
    const stats = disk.stat(name);
    return stats !== undefined && bornAt(stats) < since - CLOCK_SLACK_MS;
  };
  const folders = new Set(files.flatMap((file) => parentsOf(file).filter((folder) => isOld(file) || !isOld(folder))));
  for (const file of files) fs.rmSync(path.join(root, file), { force: true });
  for (const folder of [...folders].sort().reverse()) {
    if (listFolder(path.join(root, folder)).length === 0) fs.rmdirSync(path.join(root, folder));
  }
}

/** Unlike `writeAtomic`, this replaces a link and never writes through one. */
function restore(file: string, blobs: string, version: Version): void {
  const existing = fs.lstatSync(file, { throwIfNoEntry: false });
  if (existing?.isDirectory()) removeEmptyFolders(file);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const temporary = path.join(path.dirname(file), `.${process.pid}${TEMPORARY_SUFFIX}`);
  const content = fs.readFileSync(path.join(blobs, version.blob));
  try {
    if (isLink(version)) fs.symlinkSync(content, temporary);
    else fs.writeFileSync(temporary, content, { mode: 0o600, flag: 'wx' });
    if (process.getuid?.() === 0) {
      const { uid, gid } = existing ?? fs.statSync(path.dirname(file));
      fs.lchownSync(temporary, uid, gid);
    }
    if (!isLink(version)) fs.chmodSync(temporary, version.mode & 0o7777);
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

function removeEmptyFolders(folder: string): void {
  for (const entry of listFolder(folder)) if (entry.isDirectory()) removeEmptyFolders(path.join(folder, entry.name));
  fs.rmdirSync(folder);
}
