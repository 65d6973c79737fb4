import type { Host } from '../../base/host.ts';
import { count } from '../../base/words.ts';
import { settleRuns } from '../../runs/control.ts';
import { gitIn } from '../../runs/git.ts';
import { lostWorktrees } from '../../runs/lost.ts';
import { isLive, LIVE_STATES } from '../../runs/model.ts';
import { isSpent } from '../../runs/prune.ts';
import { listRuns, runsWithWorktrees } from '../../runs/store.ts';

const MAX_NAMED = 10;

/** What runs leave behind. An uninstall touches none of it. */
export interface OpenWork {
  live: string[];
  unmerged: string[];
  /** Worktrees that no run's record names. */
  lost: string[];
  branches: string[];
}

async function branchesOf(host: Host, project: string): Promise<string[]> {
  const list = ['for-each-ref', '--format=%(refname:short)', 'refs/heads/tack/'];
  return (await gitIn(host, project).attempt(list)).stdout.split('\n').filter(Boolean);
}

/** Of one project, or of all. */
export async function openWork(host: Host, project?: string): Promise<OpenWork> {
  await settleRuns(host);
  const unmerged: string[] = [];
  for (const run of runsWithWorktrees(host, project)) {
    if (!isLive(run) && !(await isSpent(host, run).catch(() => false))) unmerged.push(run.id);
  }
  return {
    live: listRuns(host, { project, states: LIVE_STATES }).map(({ id }) => id),
    unmerged,
    lost: lostWorktrees(host, project),
    branches: project ? await branchesOf(host, project) : [],
  };
}

/** Such as "1 run is live, 7 have unmerged work". */
export function summaryOf({ live, unmerged, lost }: OpenWork): string {
  const [one, many] = live.length > 0 ? ['has', 'have'] : ['run has', 'runs have'];
  return [
    live.length > 0 && `${count(live.length, 'run is', 'runs are')} live`,
    unmerged.length > 0 && `${count(unmerged.length, one, many)} unmerged work`,
    lost.length > 0 && `${count(lost.length, 'worktree has', 'worktrees have')} no run`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function openWorkText(work: OpenWork, { losesTrust }: { losesTrust: boolean }): string {
  const { live, unmerged, lost, branches } = work;
  const named = (ids: string[]) => [...ids.slice(0, MAX_NAMED), ...(ids.length > MAX_NAMED ? ['...'] : [])].join(' ');
  const summary = summaryOf(work);
  return [
    summary && `${summary}.`,
    live.length > 0 && `  To stop: \`tack runs stop ${named(live)}\``,
    unmerged.length > 0 && `  To merge: \`tack runs merge ${named(unmerged)}\``,
    unmerged.length > 0 && '  To keep it in git, unmerged: `tack runs prune --unmerged` in its project',
    lost.length > 0 && '  To find those with no run: `tack daemon repair`',
    losesTrust &&
      live.length + unmerged.length > 0 &&
      "  An uninstall withdraws this project's trust, so a merge after it needs `tack trust` first.",
    branches.length > 0 &&
      `${count(branches.length, 'branch of a run stays', 'branches of runs stay')}: \`git branch --list 'tack/*'\`.`,
  ]
    .filter(Boolean)
    .join('\n');
}
