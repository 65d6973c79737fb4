import path from 'node:path';
import { realTarget } from '../base/files.ts';
import { isInside, toPosix } from '../base/paths.ts';
import { namesIn } from '../safety/disk.ts';
import { Disk } from './disk.ts';
import { REBUILT_FOLDERS } from './ignore-rules.ts';
import { journalsOf } from './journals.ts';
import { rescueBytes } from './limits.ts';
import { saveFiles } from './objects.ts';
import { type Store, splitZ } from './store.ts';

const MAX_FILES = 5000;
const MAX_VISITS = 200_000;
/** Saved only when a command names them, or if there is room after all else. */
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|out|target|coverage|vendor|obj|\.cache|venv)\//;

/**
 * Saves the files in or under `atRisk` that the snapshot just taken lacks: ignored and very large ones. Where they do
 * not all fit, build output goes last and small files first.
 */
export async function rescue(store: Store, atRisk: readonly string[]) {
  const { root } = store;
  const real = atRisk.map((file) => path.join(realTarget(path.dirname(file)), path.basename(file)));
  const unsaved = real.filter((file) => !isInside(root, file));
  const inside = real.filter((file) => isInside(root, file) || isInside(file, root));
  const queue = [...new Set(inside.map((file) => (isInside(file, root) ? '' : toPosix(path.relative(root, file)))))];
  if (queue.length === 0) return { versions: [], unsaved };

  const disk = new Disk(root);
  const held = new Set(splitZ(await store.git(['ls-files', '-z'])));
  const found = new Set<string>();
  for (const name of queue) {
    if (name.split('/').includes('.git')) unsaved.push(path.join(root, name));
    else if (name === '' || disk.stat(name)?.isDirectory()) {
      const children = queue.length > MAX_VISITS ? [] : namesIn(path.join(root, name));
      for (const child of children) {
        if (child !== '.git' && !REBUILT_FOLDERS.includes(child)) queue.push(path.posix.join(name, child));
      }
    } else for (const file of [name, ...journalsOf(name)]) if (!held.has(file) && disk.file(file)) found.add(file);
  }

  const size = (file: string) => disk.stat(file)?.size ?? 0;
  const isOutput = (file: string) => Number(BUILD_OUTPUT.test(file));
  let room = rescueBytes(store.limits);
  const chosen = [...found]
    .sort((a, b) => isOutput(a) - isOutput(b) || size(a) - size(b))
    .filter((file, i) => {
      if (i >= MAX_FILES || size(file) > room) return false;
      room -= size(file);
      return true;
    });
  const versions = await saveFiles(store, disk, chosen, Number.POSITIVE_INFINITY);
  const missed = [...found].filter((file) => !versions.has(file) && !isOutput(file));
  return { versions: [...versions], unsaved: [...unsaved, ...missed.map((file) => path.join(root, file))] };
}
