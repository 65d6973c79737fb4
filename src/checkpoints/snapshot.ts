import fs from 'node:fs';
import path from 'node:path';
import { errorMessage, TackError } from '../base/errors.ts';
import { findRepository } from '../base/git.ts';
import { count } from '../base/words.ts';
import { Disk, gitMode, modeOf } from './disk.ts';
import { excludeOwnData, followIgnoreRules } from './ignore-rules.ts';
import { MB } from './limits.ts';
import { EMPTY_BLOB, FILE, type Snapshot } from './model.ts';
import { addToIndex, setEntries } from './objects.ts';
import { paced } from './paced.ts';
import { type Store, splitZ } from './store.ts';

const MAX_NEW_FILES = 250_000;
const MAX_NESTING = 8;

/** Saves the working tree as it is now. The cost is one pass over file times, plus the files that changed. */
export async function takeSnapshot(store: Store): Promise<Snapshot> {
  try {
    return await attempt(store);
  } catch (error) {
    if (/index file|bad signature|unknown index/.test(errorMessage(error))) {
      fs.rmSync(store.path('git/index'), { force: true });
      store.state.latest = undefined;
    }
    // Git also gives up on a file that is replaced while it is being read, as happens during a build.
    return attempt(store);
  }
}

async function attempt(store: Store): Promise<Snapshot> {
  const { state, limits } = store;
  await followIgnoreRules(store);
  const [touched, { files: fresh, placeholders }] = await Promise.all([
    store.git(['diff-files', '-z', '--name-only']).then(splitZ),
    newFiles(store),
  ]);
  const disk = new Disk(store.root);
  const candidates = [...new Set([...touched, ...fresh, ...(await missingForced(store, disk))])];
  const savable = new Set<string>();
  for await (const file of paced(candidates)) if (disk.canSave(file, limits.fileBytes)) savable.add(file);
  checkSize(store, disk, savable);
  const skipped = candidates.flatMap((file): Snapshot['skipped'] => {
    const stats = savable.has(file) ? undefined : disk.file(file);
    return stats ? [[file, `${stats.size} ${stats.mtimeMs}`]] : [];
  });
  const gone = [...placeholders, ...touched.filter((file) => !savable.has(file))];
  if (state.latest && savable.size === 0 && gone.length === 0) {
    state.latest = { ...state.latest, skipped };
    return state.latest;
  }

  const modes = new Map(state.modes);
  for await (const file of paced(candidates)) {
    const stats = savable.has(file) && store.host.platform !== 'win32' ? disk.file(file) : undefined;
    if (stats && modeOf(stats) !== gitMode(modeOf(stats))) modes.set(file, modeOf(stats));
    else modes.delete(file);
  }
  Object.assign(state, { modes: [...modes], latest: undefined });
  store.saveState();
  if (gone.length > 0) await store.git(['update-index', '--force-remove', '-z', '--stdin'], { input: gone });
  await addToIndex(store, disk, [...savable]);
  state.latest = { tree: (await store.git(['write-tree', '--missing-ok'])).trim(), modes: state.modes, skipped };
  return state.latest;
}

/** Tracked files that an ignore rule matches are never listed as new, so one that came back is looked for by name. */
async function missingForced(store: Store, disk: Disk): Promise<string[]> {
  if (store.state.forced.length === 0) return [];
  const held = new Set(splitZ(await store.git(['ls-files', '-z'])));
  return store.state.forced.filter((file) => !held.has(file) && disk.file(file));
}

/**
 * Git lists a nested repository as one name, unless the index has an entry below it. So each gets a placeholder entry,
 * which the caller removes, and its files are then listed like any others.
 */
async function newFiles(store: Store) {
  const placeholders: string[] = [];
  for (let depth = 0; ; depth++) {
    const listed = splitZ(await store.git(['ls-files', '-zo', '--exclude-standard', ...excludeOwnData(store)]));
    const nested = listed.filter(
      (name) => name.endsWith('/') && isPartOfTree(path.join(store.root, name.slice(0, -1))),
    );
    if (nested.length === 0 || depth === MAX_NESTING) {
      return { files: listed.filter((name) => !name.endsWith('/')), placeholders };
    }
    const names = nested.map((folder) => `${folder}.tack-placeholder`);
    await setEntries(
      store,
      names.map((name) => [name, { blob: EMPTY_BLOB, mode: FILE }]),
    );
    placeholders.push(...names);
  }
}

/** A worktree that sits inside another has agents and checkpoints of its own. */
function isPartOfTree(folder: string): boolean {
  const repository = findRepository(folder);
  return repository?.gitDir === repository?.commonDir && fs.readdirSync(folder).length > 1;
}

function checkSize({ root, limits }: Store, disk: Disk, files: Set<string>): void {
  const bytes = [...files].reduce((sum, file) => sum + (disk.stat(file)?.size ?? 0), 0);
  if (bytes <= limits.storeBytes && files.size <= MAX_NEW_FILES) return;
  const limit = files.size > MAX_NEW_FILES ? count(MAX_NEW_FILES, 'file') : `${limits.storeBytes / MB} MB`;
  throw new TackError(`${root} is too large for a checkpoint: it holds more than ${limit}.`, {
    hint: 'List its data and build folders in .gitignore, or raise max_store_mb under [checkpoints] in tack.toml.',
  });
}
