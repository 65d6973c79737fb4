import fs from 'node:fs';
import path from 'node:path';
import { makePrivateFolder } from '../../base/files.ts';
import { git, tryGit } from '../../base/git.ts';
import { shortHash } from '../../base/hash.ts';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import { gitIn } from '../../runs/git.ts';
import { inTurn } from '../backends/queue.ts';
import type { Job, Task } from '../model.ts';
import type { Attempt } from './perform.ts';
import { runCommand } from './shell.ts';

type Repository = NonNullable<Job['repository']>;

const REMOTE = { timeoutMs: 30 * 60_000, env: { GIT_TERMINAL_PROMPT: '0' } };

/** Git's own locks fail rather than wait, so a worker changes its clones one at a time. */
const turn = inTurn();

const cloneRoot = (host: Host, { url, ref = '' }: Repository) =>
  dataPath(host, 'queue/clones', shortHash(`${url} ${ref}`));

export const cloneFolder = (host: Host, repository: Repository) =>
  path.join(cloneRoot(host, repository), repository.folder ?? '');

/** The time keeps it apart from the branches of another queue's tasks. */
export const branchOf = ({ id, createdAt }: Task) => `tack/task-${id}-${createdAt.toString(36)}`;

/** Brings this machine's clone up to date. Returns the commit of the first of `branches` that exists, or the job's. */
export function refreshClone(
  host: Host,
  repository: Repository,
  branches: (string | undefined)[],
  signal: AbortSignal,
) {
  const root = cloneRoot(host, repository);
  return turn(async () => {
    if (fs.existsSync(root)) await git(host, ['fetch', '-q', '--prune', 'origin'], { ...REMOTE, signal, cwd: root });
    else {
      const partial = `${root}.partial`;
      makePrivateFolder(path.dirname(root));
      fs.rmSync(partial, { recursive: true, force: true });
      await git(host, ['clone', '-q', '--', repository.url, partial], { ...REMOTE, signal, cwd: path.dirname(root) });
      fs.renameSync(partial, root);
    }
    const clone = gitIn(host, root);
    const start = await clone.commitOf(`refs/remotes/origin/${repository.ref ?? 'HEAD'}`);
    if (!start) throw new Error(`${repository.url} has no ${repository.ref ?? 'default'} branch. Push it first.`);
    // Runs take their settings from this checkout, and so never from a branch that an agent wrote.
    await clone.raw(['checkout', '-q', '--force', '--detach', start]);
    for (const branch of branches) {
      const commit = branch && (await clone.commitOf(`refs/remotes/origin/${branch}`));
      if (commit) return commit;
    }
    return start;
  });
}

/** Pushes a commit as the task's branch, unless it is where the attempt began. Says whether it did. */
export async function pushWork({ host, task, signal, fence }: Attempt, cwd: string, commit: string, base: string) {
  if (commit === base) return false;
  let said = '';
  const onOutput = (text: string) => {
    said += text;
  };
  // Run like the task's own command, so that a push that is under way ends with the lease too.
  const push = `git push -q origin ${commit}:refs/heads/${branchOf(task)}`;
  const there = { ...host, cwd, env: { ...host.env, ...REMOTE.env } };
  const failure = await turn(() => runCommand(there, push, { timeoutMs: REMOTE.timeoutMs, signal, fence, onOutput }));
  if (failure) throw new Error(`git push failed in ${cwd}: ${said.trim() || failure}`);
  return true;
}

/** A worktree for one shell task. `commit` records what the command changed, and `remove` takes the worktree away. */
export async function temporaryWorktree(host: Host, repository: Repository, task: Task, base: string) {
  const clone = { cwd: cloneRoot(host, repository) };
  const cwd = dataPath(host, 'queue/worktrees', `${path.basename(branchOf(task))}-${task.attempts}`);
  await turn(() => git(host, ['worktree', 'add', '-q', '--detach', cwd, base], clone));
  return {
    folder: path.join(cwd, repository.folder ?? ''),
    async commit(): Promise<string> {
      const tree = gitIn(host, cwd);
      await tree.raw(['add', '-A']);
      if (!(await tree.succeeds(['diff', '--cached', '--quiet']))) {
        await tree.raw(['commit', '-q', '-m', `Task ${task.id}: ${task.title}`], { env: await tree.identity() });
      }
      return tree.text(['rev-parse', 'HEAD']);
    },
    remove: () => turn(() => tryGit(host, ['worktree', 'remove', '--force', cwd], clone)),
  };
}
