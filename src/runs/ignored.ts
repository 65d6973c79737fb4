import fs from 'node:fs';
import path from 'node:path';
import { entryAt, listFolder, makePrivateFolder } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { inToolFolder } from '../safety/guard/names.ts';
import { gitIn } from './git.ts';
import { intactScaffolding } from './scaffolding.ts';
import { haveSameBytes } from './worktree.ts';

// Git-ignored files are often secrets or large, so they are kept as plain files and never put into a ref.

const OUTPUT_FOLDER = /^(?:build|target|obj|coverage|.+\.egg-info)$/;
const OUTPUT_FILE = /\.(?:pyc|o|class|tsbuildinfo)$|^\.(?:DS_Store|eslintcache|coverage|gitignore)$/;

/** Beside the worktree, so that moving files there copies nothing. */
export const ignoredFolder = (worktree: string) => `${worktree}.ignored`;

/** The ignored files that only this worktree has, and that no install or build would make again. */
export async function ownIgnoredFiles(host: Host, folder: string, checkout: string): Promise<string[]> {
  const ours = new Set(intactScaffolding(host, folder));
  const under = (name: string): string[] => {
    const file = path.join(folder, name);
    const entry = entryAt(file);
    if (!entry || ours.has(name)) return [];
    if (!entry.isDirectory())
      return OUTPUT_FILE.test(path.basename(name)) || haveSameBytes(file, path.join(checkout, name)) ? [] : [name];
    const children = listFolder(file).map((child) => child.name);
    const own = path.basename(name);
    if (inToolFolder(own) || OUTPUT_FOLDER.test(own) || children.includes('CACHEDIR.TAG')) return [];
    // A repository needs its empty folders too.
    return children.includes('.git') ? [name] : children.flatMap((child) => under(`${name}/${child}`));
  };
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const listed = new Set((await gitIn(host, folder).list(list)).map((name) => name.replace(/\/$/, '')));
  // Git may name a folder and what is in it as well.
  const isCovered = (name: string): boolean => {
    const parent = path.posix.dirname(name);
    return parent !== '.' && (listed.has(parent) || isCovered(parent));
  };
  return [...listed].filter((name) => !isCovered(name)).flatMap(under);
}

export async function setAsideIgnored(folder: string, names: string[]): Promise<void> {
  for (const name of names) {
    const target = path.join(ignoredFolder(folder), name);
    makePrivateFolder(path.dirname(target));
    await fs.promises.rename(path.join(folder, name), target);
  }
}

export async function bringBackIgnored(folder: string): Promise<void> {
  const kept = ignoredFolder(folder);
  if (!entryAt(kept)) return;
  const move = async (name: string): Promise<void> => {
    const [from, to] = [path.join(kept, name), path.join(folder, name)];
    if (entryAt(from)?.isDirectory() && entryAt(to)?.isDirectory()) {
      for (const child of listFolder(from)) await move(path.join(name, child.name));
      return fs.promises.rmdir(from);
    }
    await fs.promises.rm(to, { recursive: true, force: true });
    await fs.promises.rename(from, to);
  };
  await move('');
}
