import fs from 'node:fs';
import path from 'node:path';
import { TackError } from '../base/errors.ts';
import { ifPresent, makePrivateFolder } from '../base/files.ts';
import { findRepository } from '../base/git.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { gitIn } from './git.ts';
import type { Run, Worktree } from './model.ts';
import { intactScaffolding, readScaffolding } from './scaffolding.ts';
import { runsIn } from './store.ts';

export function worktreeOf(run: Run): Worktree {
  if (run.worktree) return run.worktree;
  throw new TackError(`Run ${run.id} has no worktree: it worked in ${run.cwd} itself.`, {
    hint: 'Use `tack diff` or git there.',
  });
}

async function withScratchFile<T>(host: Host, use: (file: string) => Promise<T>): Promise<T> {
  makePrivateFolder(dataPath(host, 'runs'));
  const scratch = fs.mkdtempSync(dataPath(host, 'runs/scratch-'));
  try {
    return await use(path.join(scratch, 'file'));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The tree of everything in the worktree that git does not ignore, without the scaffolding that is still as we left it. */
function treeOf(host: Host, { path: folder, base, target }: Worktree, gitDir: string): Promise<string> {
  const git = gitIn(host, folder);
  return withScratchFile(host, async (index) => {
    const env = { GIT_INDEX_FILE: index, GIT_LITERAL_PATHSPECS: '1' };
    // Git trusts an entry's file times only if the index is younger, so the copy keeps its age.
    ifPresent(() => fs.cpSync(path.join(gitDir, 'index'), index, { preserveTimestamps: true }));
    await git.raw(['add', '-A'], { env });
    const ours = intactScaffolding(host, folder);
    if (ours.length > 0) {
      // Since the start, the agent may have taken in commits of the target that hold these very files.
      const shared = target && (await git.attempt(['merge-base', 'HEAD', `refs/heads/${target}`])).stdout.trim();
      const isLater = shared && shared !== base && (await git.succeeds(['merge-base', '--is-ancestor', base, shared]));
      const reset = ['reset', '-q', isLater ? shared : base, '--pathspec-from-file=-', '--pathspec-file-nul'];
      await git.raw(reset, { env, input: ours.join('\0') });
    }
    return git.text(['write-tree'], { env });
  });
}

export interface Work {
  /** The agent's last commit, or where it started. */
  head: string;
  tree: string;
  /** Whether the tree holds more than `head` does. */
  uncommitted: boolean;
}

/** A run's work as it stands, committed or not. Neither its worktree nor its index is changed. */
export async function readWork(host: Host, run: Run): Promise<Work> {
  const worktree = worktreeOf(run);
  const repository = findRepository(worktree.path);
  const isThere = repository?.root === worktree.path && readScaffolding(host, worktree.path) !== undefined;
  const git = gitIn(host, isThere ? worktree.path : run.project);
  const saved = worktree.removed ? worktree.saved : undefined;
  const kept = async () => (saved && (await git.commitOf(saved))) || git.commitOf(worktree.branch);
  const head = (await (isThere ? git.commitOf('HEAD') : kept())) ?? run.merge?.commit ?? worktree.base;
  const committed = await git.text(['rev-parse', `${head}^{tree}`]);
  // Someone else may have deleted the folder. Git keeps the files that it last saw there for weeks.
  const last = isThere || worktree.removed ? undefined : runsIn(host, run.cwd)[0]?.work;
  const lastTree = last?.head === head && (await git.succeeds(['cat-file', '-e', last.tree])) ? last.tree : committed;
  const tree = isThere ? await treeOf(host, worktree, repository.gitDir) : lastTree;
  return { head, tree, uncommitted: tree !== committed };
}

/** One commit that holds all of the work. No branch is moved. */
export async function commitWork(host: Host, run: Run, work?: Work): Promise<string> {
  const { head, tree, uncommitted } = work ?? (await readWork(host, run));
  if (!uncommitted) return head;
  const git = gitIn(host, run.project);
  const input = `${run.title}\n\nTack-Run: ${run.id}\n`;
  return git.text(['commit-tree', tree, '-p', head], { input, env: await git.identity() });
}

export const savedRef = (worktree: Worktree) => `refs/tack/runs/${path.basename(worktree.path)}`;

export async function saveWork(host: Host, run: Run, work?: Work): Promise<string> {
  const ref = savedRef(worktreeOf(run));
  await gitIn(host, run.project).raw(['update-ref', '--create-reflog', ref, await commitWork(host, run, work)]);
  return ref;
}

export interface RunDiff {
  /** The lines are `null` for a binary file. */
  files: { path: string; added: number | null; removed: number | null }[];
  patch: string;
}

let measuring: Promise<unknown> = Promise.resolve();

/** What `Run.work` records. One run at a time: each start of git holds up the daemon, and with it all live output. */
export function measureWork(host: Host, run: Run): Promise<Run['work']> {
  const measured = measuring.then(() => measure(host, run));
  measuring = measured.catch(() => {});
  return measured;
}

async function measure(host: Host, run: Run): Promise<Run['work']> {
  const { head, tree } = await readWork(host, run);
  const names = await gitIn(host, run.project).list([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    worktreeOf(run).base,
    tree,
  ]);
  return { head, tree, files: names.length };
}

/** What a run has changed since it started, secrets and all. It works on a live run, and after its worktree is gone. */
export async function diffRun(host: Host, run: Run, { withPatch = true } = {}): Promise<RunDiff> {
  const { tree } = await readWork(host, run);
  const git = gitIn(host, run.project);
  const diff = (...options: string[]) => ['diff-tree', '-r', ...options, worktreeOf(run).base, tree];
  const [counts, patch] = await Promise.all([
    git.list(diff('--numstat', '-z')),
    withPatch ? git.raw(diff('-p', '-M')) : '',
  ]);
  const lines = (text = '-') => (text === '-' ? null : Number(text));
  const files = counts.map((row) => {
    const [added, removed, ...name] = row.split('\t');
    return { path: name.join('\t'), added: lines(added), removed: lines(removed) };
  });
  return { files, patch };
}

/** The same change for `git apply`: with binary files, and with text in whatever encoding it has. */
export async function exactPatch(host: Host, run: Run, work?: Work): Promise<Buffer> {
  const range = [worktreeOf(run).base, (work ?? (await readWork(host, run))).tree];
  return withScratchFile(host, async (file) => {
    await gitIn(host, run.project).raw(['diff-tree', '-r', '-p', '-M', '--binary', `--output=${file}`, ...range]);
    return fs.readFileSync(file);
  });
}
