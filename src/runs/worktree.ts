import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { entryAt, makePrivateFolder, realTarget } from '../base/files.ts';
import { findRepository } from '../base/git.ts';
import { pathKey } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { dataPath, isInside } from '../base/paths.ts';
import { gitIn, inTurn } from './git.ts';

const INCLUDE_FILE = '.worktreeinclude';
const BUSY_MS = 5;
const MAX_COMPARED = 64 * 1024 ** 2;

/** The scratch worktree of a merge, beside those of the runs. */
export const MERGE_FOLDER = 'merging';

/** The folder that holds all of a project's worktrees. */
export function worktreesFolder(host: Host, project: string): string {
  const name = path.basename(project).replace(/[^\w.-]+/g, '-');
  return realTarget(dataPath(host, 'worktrees', `${name}-${pathKey(project).slice(0, 8)}`));
}

/** Git trips over a worktree that is half added or half removed, so these steps take turns. */
const exclusively = <T>(host: Host, project: string, work: () => Promise<T>) =>
  inTurn(host, `worktrees ${findRepository(project)?.commonDir}`, work);

/** `how` is what follows `git worktree add <folder>`. */
export async function addWorktree(host: Host, project: string, folder: string, how: string[]): Promise<void> {
  makePrivateFolder(path.dirname(folder));
  // Forced twice, because the folder may be registered still, and even locked, after a start that was killed.
  const add = ['worktree', 'add', '-q', '-f', '-f', '--no-checkout', folder, ...how];
  await exclusively(host, project, () => gitIn(host, project).raw(add));
  await gitIn(host, folder).raw(['reset', '-q', '--hard', '--no-recurse-submodules']);
}

/** Takes whatever is in it too, so save that first. */
export async function removeWorktree(host: Host, project: string, folder: string): Promise<void> {
  await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await exclusively(host, project, () => gitIn(host, project).attempt(['worktree', 'remove', '-f', '-f', folder]));
}

/** The ignored files of a checkout that its `.worktreeinclude` names, such as `.env`. */
export async function includedFiles(host: Host, root: string): Promise<string[]> {
  if (!entryAt(path.join(root, INCLUDE_FILE))) return [];
  const git = gitIn(host, root);
  const named = await git.raw(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`]);
  const { stdout } = await git.attempt(['check-ignore', '-z', '--stdin'], { input: named });
  return stdout.split('\0').filter(Boolean);
}

export function haveSameBytes(a: string, b: string): boolean {
  const [one, other] = [entryAt(a), entryAt(b)];
  if (!one?.isFile() || !other?.isFile() || one.size !== other.size || one.size > MAX_COMPARED) return false;
  return fs.readFileSync(a).equals(fs.readFileSync(b));
}

/** Copies those of the files that differ, and returns their names. Nothing is written through a link that leads out. */
export async function copyFiles(from: string, to: string, names: Iterable<string>): Promise<string[]> {
  const copied: string[] = [];
  let pausedAt = performance.now();
  for (const name of names) {
    // `.worktreeinclude` may name a great many, and the daemon has other runs to look after.
    if (performance.now() - pausedAt > BUSY_MS) pausedAt = await setImmediate().then(() => performance.now());
    const [source, target] = [path.join(from, name), path.join(to, name)];
    const [original, existing] = [entryAt(source), entryAt(target)];
    if (!original || original.isDirectory() || existing?.isDirectory()) continue;
    if (existing && (original.isSymbolicLink() || haveSameBytes(source, target))) continue;
    const folder = realTarget(path.dirname(target));
    if (!isInside(to, folder)) continue;
    fs.mkdirSync(folder, { recursive: true });
    if (existing) fs.rmSync(target);
    if (original.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source), target);
    else fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
    copied.push(name);
  }
  return copied;
}
