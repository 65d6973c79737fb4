import { currentBranch } from '../../base/git.ts';
import { count } from '../../base/words.ts';
import { wildcard } from './find-expression.ts';
import type { GitCall } from './git-call.ts';
import { isBranchCarriedOver } from './git-kept.ts';
import type { Finding, Scene } from './types.ts';

const SHARED_BRANCH =
  /^(?:main|master|trunk|dev(?:elop(?:ment)?)?|prod(?:uction)?|staging|stable|next|releases?(?:[/-].*)?|v?\d+\.[\dx.]+.*|refs\/tags\/.*)$/;

/** Git commands that lose commits, here or on a remote. */
export async function checkGitHistory(call: GitCall, scene: Scene): Promise<Finding | undefined> {
  const { verb, has, names, value } = call;
  const rewrites = { rule: 'git.rewrite' };
  if (verb === 'push') return has('-n --dry-run') ? undefined : checkPush(call, scene);
  if (call.isScratch || has('--dry-run')) return undefined;
  const repository = call.root ? scene.trees.repositoryOf(call.root) : undefined;
  const current = (repository && currentBranch(repository)) ?? 'HEAD';
  switch (verb) {
    case 'reset':
      return has('--hard') && names[0] && names[0] !== 'HEAD'
        ? strandedCommits(call, scene, [current], names[0])
        : undefined;
    case 'branch':
      if (has('-r --remotes')) return undefined;
      if (has('-D') || (has('-d --delete') && has('-f --force'))) return strandedCommits(call, scene, names);
      if (has('-M -C')) return strandedCommits(call, scene, names.slice(-1), names.at(-2) ?? 'HEAD');
      return has('-f --force') ? strandedCommits(call, scene, names.slice(0, 1), names[1] ?? 'HEAD') : undefined;
    case 'checkout':
    case 'switch': {
      const branch = value('-B -C --force-create')?.text;
      return branch ? strandedCommits(call, scene, [branch], names[0] ?? 'HEAD') : undefined;
    }
    case 'update-ref':
      if (has('-d') && ['HEAD', 'refs/stash', `refs/heads/${current}`].includes(names[0] ?? ''))
        return { rule: 'git.branch', detail: names[0] };
      return has('-d') && names[0]?.startsWith('refs/heads/')
        ? strandedCommits(call, scene, [names[0].slice(11)])
        : undefined;
    case 'reflog':
      return names[0] === 'delete' ||
        (names[0] === 'expire' && /^(?:now|all|0)/.test(value('--expire --expire-unreachable')?.text ?? ''))
        ? rewrites
        : undefined;
    case 'gc':
      return /^(?:now|all)$/.test(value('--prune')?.text ?? '') ? rewrites : undefined;
    case 'prune':
      return has('-n') ? undefined : rewrites;
    case 'filter-branch':
    case 'filter-repo':
      return has('--analyze --version') ? undefined : rewrites;
    default:
      return undefined;
  }
}

/** The commits that no ref would hold once these branches are deleted, or moved to `target`. */
async function strandedCommits(
  call: GitCall,
  scene: Scene,
  branches: string[],
  target?: string,
): Promise<Finding | undefined> {
  const rule = 'git.branch';
  const { root, operands } = call;
  if (target === undefined && operands.some(({ source }) => source && listsMerged(source.command))) return undefined;
  const refs = branches.map((branch) => (branch === 'HEAD' ? branch : `refs/heads/${branch}`));
  const others = [...refs.map((ref) => `--exclude=${ref}`), '--glob=refs/*', ...(target ? [target] : [])];
  const answer = root && (await scene.trees.ask(root, ['rev-list', '--count', ...refs, '--not', ...others, '--']));
  // A branch that is reset may simply be new. One that is deleted and cannot be looked at is judged by the request.
  if (!answer) return target === undefined ? { rule, detail: branches.join(', ') } : undefined;
  if (Number(answer) === 0) return undefined;
  const carried =
    target === undefined && root ? refs.map((ref) => isBranchCarriedOver(root, ref, others, scene)) : [false];
  if ((await Promise.all(carried)).every(Boolean)) return undefined;
  return { rule, detail: `${count(Number(answer), 'commit')} only on ${branches.join(', ')}` };
}

function listsMerged(command: GitCall['command'] | undefined): boolean {
  return command !== undefined && (command.args.includes('--merged') || listsMerged(command.upstream));
}

function checkPush({ has, names, operands }: GitCall, { settings }: Scene): Finding | undefined {
  const refspecs = names.slice(1);
  const destination = (refspec: string) => refspec.replace(/^\+|^.*:/g, '').replace(/^refs\/heads\//, '');
  const isShared = (refspec: string) =>
    SHARED_BRANCH.test(destination(refspec)) ||
    settings.protectedBranches.some((glob) => wildcard(glob)(destination(refspec)));
  const deleted = has('-d --delete') ? refspecs : refspecs.filter((refspec) => refspec.startsWith(':'));
  const deletesUnknown = deleted.length > 0 && operands.some(({ source }) => source && !listsMerged(source.command));
  if (has('--mirror --prune') || deletesUnknown || deleted.some(isShared))
    return { rule: 'git.remote-delete', detail: deleted.map(destination).join(', ') };
  const forced = has('-f --force') || refspecs.some((refspec) => refspec.startsWith('+'));
  if (forced || (has('--force-with-lease') && (refspecs.some(isShared) || has('--all')))) {
    return {
      rule: 'git.force-push',
      detail: refspecs.length > 0 ? `commits on ${refspecs.map(destination).join(', ')} at ${names[0]}` : undefined,
    };
  }
  return undefined;
}
