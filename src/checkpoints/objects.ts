import { makePrivateFolder } from '../base/files.ts';
import { type Disk, gitMode, modeOf } from './disk.ts';
import { FILE, type Version } from './model.ts';
import { type Store, splitZ } from './store.ts';

const MANY_FILES = 200;

/** Puts files from the working tree into an index, and their content into the store. */
export async function addToIndex(store: Store, disk: Disk, files: readonly string[], index?: string): Promise<void> {
  if (files.length === 0) return;
  const packed = files.length >= MANY_FILES && (await streamsIntoOnePack(store));
  const options = packed ? ['-c', 'core.bigFileThreshold=1'] : [];
  await store.git([...options, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
    input: files,
    index,
  });
  for (const file of files) store.state.bytes += disk.stat(file)?.size ?? 0;
}

/** One pack is far quicker to write than a file per object. Before 2.37, git would write a pack per object. */
async function streamsIntoOnePack(store: Store): Promise<boolean> {
  const [major = 0, minor = 0] = (await store.git(['version'])).match(/\d+/g)?.map(Number) ?? [];
  return major > 2 || minor >= 37;
}

/** Stores these files as they are now, ignored or not. One that is missing or cannot be saved is not in the result. */
export async function saveFiles(store: Store, disk: Disk, files: readonly string[], maxBytes: number) {
  const versions = new Map<string, Version>();
  const present = files.filter((file) => disk.canSave(file, maxBytes));
  if (present.length === 0) return versions;
  const index = store.scratch();
  await addToIndex(store, disk, present, index);
  for (const entry of splitZ(await store.git(['ls-files', '-zs'], { index }))) {
    const file = entry.slice(entry.indexOf('\t') + 1);
    const stats = disk.stat(file);
    if (stats) versions.set(file, { blob: entry.slice(7, 47), mode: modeOf(stats) });
  }
  return versions;
}

type Entries = readonly (readonly [path: string, version: Version])[];

export function setEntries(store: Store, entries: Entries, index?: string): Promise<string> {
  const input = entries.map(([file, { blob, mode }]) => `${gitMode(mode).toString(8)} ${blob}\t${file}`);
  return store.git(['update-index', '-z', '--index-info'], { input, index });
}

export async function treeOf(store: Store, entries: Entries): Promise<string> {
  const index = store.scratch();
  await setEntries(store, entries, index);
  return (await store.git(['write-tree'], { index })).trim();
}

/** Each blob as a plain file named after it. */
export const blobEntries = (blobs: Iterable<string>): Entries =>
  [...new Set(blobs)].map((blob) => [blob, { blob, mode: FILE }]);

/** Writes blobs into a scratch folder, each under its own id, and returns the folder. */
export async function exportBlobs(store: Store, blobs: Iterable<string>): Promise<string> {
  const folder = store.scratch();
  makePrivateFolder(folder);
  const index = store.scratch();
  await setEntries(store, blobEntries(blobs), index);
  await store.git([`--work-tree=${folder}`, '-C', folder, 'checkout-index', '--all'], { index });
  return folder;
}
