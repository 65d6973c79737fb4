import path from 'node:path';
import { loadConfig } from '../base/config/config.ts';
import { TackError, UsageError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { runShell } from '../base/process.ts';
import { findProject } from '../base/project.ts';
import { verify } from '../verify/verify.ts';
import { runSettings } from './config.ts';
import { copyLocalFiles } from './furnish.ts';
import { type Git, gitIn, inTurn, NO_REPOSITORY } from './git.ts';
import { isLive, type MergeRecord, type Run } from './model.ts';
import { addEvent, getRun, keepable, updateRun } from './store.ts';
import { commitWork, readWork, worktreeOf } from './work.ts';
import { addWorktree, MERGE_FOLDER, removeWorktree, worktreesFolder } from './worktree.ts';

const SETUP_MS = 3600_000;
const MAX_ROUNDS = 3;

export interface MergeOptions {
  /** By default the branch that the run started from. */
  into?: string;
  /** Only look for conflicts. */
  dryRun?: boolean;
  onStep?(step: string): void;
}

type Result = Omit<MergeRecord, 'into' | 'at'>;

/** Why the merged files do not pass, if they do not. The checks are the user's: a run cannot change its own exam. */
async function failedChecks(host: Host, run: Run, folder: string, since: string, { onStep }: MergeOptions) {
  const own = loadConfig({ ...host, cwd: run.project });
  if (!own.accepted) {
    throw new TackError(
      `Run ${run.id} was not merged: a merge runs the project's checks, and ${run.project} is no longer trusted.`,
      {
        hint: 'An uninstall withdraws trust. The user can run `tack trust` there, which installs nothing, and merge again.',
      },
    );
  }
  const cwd = path.join(folder, path.relative(worktreeOf(run).path, run.cwd));
  const inside = { ...host, cwd, env: { ...host.env, ...NO_REPOSITORY, TACK_PROJECT: run.project } };
  await copyLocalFiles(host, run.project, folder, { keepExisting: true });
  const { setup } = runSettings(own);
  if (setup) {
    onStep?.(`Running \`${setup}\``);
    const { code, stdout, stderr } = await runShell(inside, setup, { timeoutMs: SETUP_MS });
    if (code !== 0) return `The setup command \`${setup}\` failed.\n${(stdout + stderr).slice(-2000)}`;
  }
  const config = { ...own, project: findProject(inside) };
  const { passed, checks, changedMeanwhile } = await verify(inside, {
    config,
    since,
    onStart: ({ command }) => onStep?.(`Running \`${command}\``),
  });
  if (passed) return undefined;
  const failures = checks
    .filter(({ status }) => status === 'failed')
    .map(
      ({ kind, command, note, output }) =>
        `${[`The ${kind} check failed`, command, note].filter(Boolean).join(': ')}\n${output}`,
    );
  return failures.join('\n').trim() || `The checks rewrote ${changedMeanwhile.join(', ')}, so they prove nothing.`;
}

/** Files that gain a conflict marker, as when an agent was asked to resolve a conflict and did not. */
async function markedFiles(git: Git, from: string, to: string): Promise<string[]> {
  const touched = await git.list([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    `-G^<{7} HEAD`,
    '--diff-filter=AM',
    from,
    to,
  ]);
  if (touched.length === 0) return [];
  const { stdout } = await git.attempt(['--literal-pathspecs', 'grep', '-lzE', '^>{7} [0-9a-f]{40}', '--', ...touched]);
  return stdout.split('\0').filter(Boolean);
}

/** Moves the branch forward. Where it is checked out, git updates the files, and refuses to overwrite any edit. */
async function advance(host: Host, git: Git, into: string, from: string, to: string): Promise<string | undefined> {
  const worktrees = (await git.raw(['worktree', 'list', '--porcelain']))
    .split('\n\n')
    .map((entry) => entry.split('\n'));
  const checkout = worktrees
    .find((lines) => lines.includes(`branch refs/heads/${into}`))?.[0]
    ?.slice('worktree '.length);
  const { code, stderr } = checkout
    ? await gitIn(host, checkout).attempt(['merge', '-q', '--ff-only', '--no-autostash', '--no-overwrite-ignore', to])
    : await git.attempt(['update-ref', '-m', 'tack runs merge', `refs/heads/${into}`, to, from]);
  return code === 0 ? undefined : stderr.trim();
}

async function attempt(host: Host, run: Run, into: string, options: MergeOptions): Promise<Result | 'moved'> {
  const git = gitIn(host, run.project);
  const tip = await git.commitOf(`refs/heads/${into}`);
  if (!tip) throw new UsageError(`There is no branch "${into}".`, { hint: 'Name one with --into.' });
  const read = await readWork(host, run);
  const work = read.tree;
  if (run.merge?.commit && run.merge.into === into && run.merge.state === 'merged') {
    const isIn = await git.succeeds(['merge-base', '--is-ancestor', run.merge.commit, tip]);
    if (isIn && run.merge.work === work) return { state: 'nothing' };
  }
  const commit = await commitWork(host, run, read);
  const folder = path.join(worktreesFolder(host, run.project), MERGE_FOLDER);
  await removeWorktree(host, run.project, folder);
  await addWorktree(host, run.project, folder, ['--detach', tip]);
  try {
    const scratch = gitIn(host, folder);
    const flags = ['--ff', '--no-edit', '--no-verify-signatures', '-m', `Merge run ${run.id}: ${run.title}`];
    const merging = await scratch.attempt(['merge', '-q', ...flags, commit], { env: await git.identity() });
    if (merging.code !== 0) {
      const conflicts = await scratch.list(['diff', '-z', '--name-only', '--diff-filter=U']);
      if (conflicts.length > 0) return { state: 'conflict', work, conflicts };
      throw new TackError(`git could not merge run ${run.id}: ${merging.stderr.trim()}`);
    }
    const merged = await scratch.text(['rev-parse', 'HEAD']);
    if (await scratch.succeeds(['diff-tree', '--quiet', tip, merged])) return { state: 'nothing' };
    const marked = await markedFiles(scratch, tip, merged);
    if (marked.length > 0) return { state: 'conflict', work, conflicts: marked };
    if (options.dryRun) return { state: 'merged', work };
    const failure = await failedChecks(host, run, folder, tip, options);
    if (failure) return { state: 'failed-checks', work, detail: keepable(failure, 8000) };
    if ((await git.commitOf(`refs/heads/${into}`)) !== tip) return 'moved';
    const refusal = await advance(host, git, into, tip, merged);
    if (refusal) return { state: 'blocked', work, detail: refusal };
    await recordAsCommitted(host, run, read.head, commit);
    return { state: 'merged', work, commit: merged };
  } finally {
    await removeWorktree(host, run.project, folder);
  }
}

/** Puts the run's branch at what was merged, so that later work in its worktree builds on that. Its files stay. */
async function recordAsCommitted(host: Host, run: Run, head: string, commit: string): Promise<void> {
  const { path: folder, branch, removed } = worktreeOf(run);
  if (head === commit || removed) return;
  await gitIn(host, folder).attempt(['reset', '-q', commit]);
  await gitIn(host, run.project).attempt(['update-ref', `refs/heads/${branch}`, commit, head]);
}

/**
 * Merges a run's work, committed or not, after the merges of the same project that came before. It is merged and
 * verified in a scratch worktree, and only a result that passes reaches the branch.
 */
export async function mergeRun(host: Host, id: string, options: MergeOptions = {}): Promise<MergeRecord> {
  const into = options.into ?? worktreeOf(getRun(host, id)).target;
  if (!into) throw new UsageError(`Run ${id} did not start from a branch.`, { hint: 'Name one with --into.' });
  return inTurn(host, `merge ${getRun(host, id).project}`, async () => {
    const run = getRun(host, id);
    if (isLive(run)) {
      throw new TackError(`Run ${run.id} is still ${run.state}.`, {
        hint: `Wait for it, or \`tack runs stop ${run.id}\`.`,
      });
    }
    let result: Result | 'moved' = 'moved';
    for (let round = 0; round < MAX_ROUNDS && result === 'moved'; round++)
      result = await attempt(host, run, into, options);
    if (result === 'moved') result = { state: 'blocked', detail: `${into} kept moving while the checks ran.` };
    const merge = { ...result, into, at: host.now() };
    if (options.dryRun || merge.state === 'nothing') return merge;
    updateRun(host, run.id, { merge });
    const lines = [`Merge into ${into}: ${merge.state}.`, ...(merge.conflicts ?? []), merge.detail ?? ''];
    addEvent(host, run.id, { kind: 'notice', text: lines.join('\n').trim() });
    return merge;
  });
}
