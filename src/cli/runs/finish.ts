import { errorMessage, TackError } from '../../base/errors.ts';
import { displayPath } from '../../base/paths.ts';
import { findProject } from '../../base/project.ts';
import { count } from '../../base/words.ts';
import { settleRuns } from '../../runs/control.ts';
import { lostText, lostWorktrees } from '../../runs/lost.ts';
import { mergeRun } from '../../runs/merge.ts';
import { isLive, type MergeRecord, type Run } from '../../runs/model.ts';
import { isSpent, type Pruned, pruneRun } from '../../runs/prune.ts';
import { getRun, runsWithWorktrees } from '../../runs/store.ts';
import type { Terminal } from '../terminal.ts';
import { refuseInsideRun } from './steer.ts';
import { mergeText } from './text.ts';

export async function merge(terminal: Terminal, ids: string[], { into }: { into?: string }) {
  const { host, dryRun } = terminal;
  refuseInsideRun(terminal, 'merge');
  await settleRuns(host);
  const merges: (MergeRecord & { id: string })[] = [];
  for (const { id } of ids.map((given) => getRun(host, given))) {
    terminal.progress(`Merging run ${id}`);
    const result = await mergeRun(host, id, { into, dryRun, onStep: (step) => terminal.progress(step) });
    merges.push({ id, ...result });
    terminal.print(mergeText(id, result, dryRun));
    if (result.state !== 'merged' && result.state !== 'nothing') terminal.fail();
  }
  terminal.result({ merges }, () => '');
}

function prunedText({ host, dryRun }: Terminal, { id, saved, keptBranch, ignored }: Pruned): string {
  const names = ignored && `${ignored.files.slice(0, 3).join(', ')}${ignored.files.length > 3 ? ', ...' : ''}`;
  const kept = [
    saved && `Its files are ${dryRun ? 'then ' : ''}in ${saved}.`,
    keptBranch && `The branch ${keptBranch} stays.`,
    ignored &&
      `${count(ignored.files.length, 'git-ignored file')} (${names}) ${dryRun ? 'would go' : 'went'} to ${displayPath(host, ignored.folder)}.`,
  ];
  return [`${dryRun ? 'Would remove' : 'Removed'} the worktree of run ${id}.`, ...kept].filter(Boolean).join(' ');
}

export async function prune(terminal: Terminal, ids: string[], flags: { unmerged?: boolean; olderThan?: number }) {
  const { host, dryRun } = terminal;
  refuseInsideRun(terminal, 'remove worktrees');
  await settleRuns(host);
  const isOld = ({ endedAt = 0 }: Run) => host.now() - endedAt >= (flags.olderThan ?? 0);
  const named =
    ids.length > 0
      ? ids.map((id) => getRun(host, id))
      : runsWithWorktrees(host, findProject(host).mainRoot).filter((run) => !isLive(run) && isOld(run));
  const pruned: Pruned[] = [];
  const unmerged: string[] = [];
  const problems: string[] = [];
  for (const run of new Map(named.map((each) => [each.cwd, each])).values()) {
    try {
      if (ids.length === 0 && !flags.unmerged && !(await isSpent(host, run))) unmerged.push(run.id);
      else {
        const result = await pruneRun(host, run.id, { dryRun });
        pruned.push(result);
        terminal.print(prunedText(terminal, result));
      }
    } catch (error) {
      const problem = [errorMessage(error), error instanceof TackError && error.hint].filter(Boolean).join(' ');
      problems.push(problem);
      terminal.warn(problem);
      terminal.fail();
    }
  }
  const lost = ids.length > 0 ? [] : lostWorktrees(host, findProject(host).mainRoot);
  for (const folder of lost) terminal.print(lostText(host, folder));
  terminal.result({ pruned, unmerged, problems, lost }, () => {
    if (unmerged.length > 0)
      return `Kept ${count(unmerged.length, 'worktree')} with unmerged work. Name them, or add --unmerged.`;
    return named.length + lost.length === 0 ? 'There is no worktree to remove.' : '';
  });
}
