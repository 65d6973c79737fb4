import { count, dollars } from '../../base/words.ts';
import {
  ENDED_STATES,
  findRun,
  isLive,
  isOpen,
  LIVE_STATES,
  type RunState,
  runsWithWorktrees,
  standingOf,
} from '../../runs/index.ts';
import { conversationDetail, runDetail } from '../session-detail.ts';
import { conversationsOf, findRuns, isRun, type Session } from '../sessions.ts';
import { type Context, empty, projectName, type Tab } from '../tab.ts';
import type { Row } from '../view.ts';
import { duration, matches, oneLine, statusOf } from '../words.ts';

const ENDED: Record<string, readonly RunState[]> = {
  all: ENDED_STATES,
  live: [],
  failed: ['failed', 'paused', 'interrupted'],
};
/** What needs a person comes first, then what is at work, then what has ended and is not yet dealt with. */
const ORDER = ['waiting', 'stalled', 'running', 'starting', 'queued', 'idle'];
const RISKY = 0.5;

function rank(session: Session): number {
  if (ORDER.includes(session.state)) return ORDER.indexOf(session.state);
  return ORDER.length + Number(!(isRun(session) && session.worktree && isOpen(session)));
}

const startOf = (session: Session) => (isRun(session) ? session.createdAt : session.startedAt);
const idOf = (session: Session) => (isRun(session) ? session.id : `conversation:${session.id}`);

export default {
  filters: Object.keys(ENDED),
  async page(context) {
    const { host, project, query } = context;
    const { search, filter = 'all', rows, selected } = query;
    const conversations = conversationsOf(context);
    const find = (states: readonly RunState[] = []) =>
      states.length > 0 ? findRuns(host, project, states, search, rows + 1) : [];
    const ended = search
      ? context.recent('found runs', [project, filter, search, rows], () => find(ENDED[filter]))
      : find(ENDED[filter]);
    const live = filter === 'failed' ? [] : find(LIVE_STATES);
    // However old: a schedule's runs must not push them off the list.
    const open = filter === 'all' && !search ? runsWithWorktrees(host, project).filter(isOpen) : [];
    const all = [
      ...new Map([...ended, ...open, ...live].map((run) => [run.id, run])).values(),
      ...conversations.filter(
        ({ title, harness, state }) =>
          (filter === 'all' || (filter === 'live' && state !== 'ended')) &&
          matches(search, title, harness, state, 'interactive'),
      ),
    ].sort((a, b) => rank(a) - rank(b) || startOf(b) - startOf(a));
    // A run that is being watched stays in sight when it ends and leaves the list.
    const shown =
      [...all, ...conversations].find((session) => idOf(session) === selected) ??
      (selected ? findRun(host, selected) : undefined) ??
      all[0];
    return {
      rows: all.slice(0, rows).map((session) => rowOf(context, session)),
      hasMore: all.length > rows,
      empty:
        filter === 'all'
          ? empty(
              `No runs ${project ? 'in this project ' : ''}yet`,
              'A run is an agent at work in a git worktree of its own. Conversations that you start yourself show here too.',
              'tack run "Fix the failing test"',
            )
          : empty(`No ${filter} runs`, 'Press f for the others.'),
      detail:
        shown &&
        (isRun(shown) ? await runDetail(context, shown) : await conversationDetail(context, shown, idOf(shown))),
    };
  },
} satisfies Tab;

function rowOf({ host, project }: Context, session: Session): Row {
  const { state, title, harness, spend, risk } = session;
  const files = isRun(session) && !isLive(session) ? session.work?.files : undefined;
  const isRisky = rank(session) < ORDER.length && (risk?.score ?? 0) >= RISKY;
  const about =
    isRun(session) && session.labels?.eval
      ? `[${session.labels.variant}] `
      : isRun(session) && session.parent
        ? '↳ '
        : '';
  return {
    id: idOf(session),
    status: isRisky ? { text: `${state} !`, tone: 'bad' } : statusOf(isRun(session) ? standingOf(session) : state),
    title: oneLine(about + title) || 'No prompt yet',
    notes: [
      isRun(session) ? session.id : 'interactive',
      harness,
      project ? '' : projectName(session.project),
      files === undefined ? '' : files > 0 ? count(files, 'file') : 'no change',
      spend.costUsd === undefined ? '' : dollars(spend.costUsd),
      duration(host.now() - startOf(session)),
    ],
  };
}
