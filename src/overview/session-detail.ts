import { errorMessage } from '../base/errors.ts';
import { dollars } from '../base/words.ts';
import { agentChanges } from '../checkpoints/model.ts';
import { readLog } from '../hooks/log/log.ts';
import {
  type Conversation,
  currentMerge,
  diffRun,
  isLive,
  mayMerge,
  type Run,
  readEvents,
  standingOf,
  timeAlive,
} from '../runs/index.ts';
import { tokensOf } from '../runs/watch.ts';
import { conversationEntries, hookTimeline } from './hook-entries.ts';
import { mergeStatus } from './merge-status.ts';
import { patchBlocks } from './patch.ts';
import { runEntries } from './run-entries.ts';
import type { Session } from './sessions.ts';
import { type Context, empty, paneOf } from './tab.ts';
import { contextShare, usageBlocks } from './usage.ts';
import type { Action, Block, Detail, Empty, Status } from './view.ts';
import { requestsOf } from './waiting.ts';
import { compact, duration, given, oneLine, statusOf } from './words.ts';

const PANES = ['Output', 'Diff', 'Hooks', 'Usage'];
const NO_CHANGES = empty('No changes', 'Files that the agent changes show here, committed or not.');

type Content = Pick<Detail, 'blocks' | 'follows' | 'hasEarlier'>;

const orElse = (blocks: Block[], nothing: Empty) => (blocks.length > 0 ? blocks : [nothing]);

function timeline<T>(
  { query }: Context,
  read: (limit: number) => T[],
  show: (events: T[]) => Block[],
  nothing: Empty,
): Content {
  const events = read(query.entries + 1);
  return {
    blocks: orElse(show(events.slice(-query.entries)), nothing),
    follows: true,
    hasEarlier: events.length > query.entries,
  };
}

function hooksOf(context: Context, conversation: string | undefined, show = hookTimeline): Content {
  const read = (limit: number) => (conversation ? readLog(context.host, { conversation, limit }) : []);
  return timeline(
    context,
    read,
    (events) => show(events, context.query.whole),
    empty('No hook events', 'Each call shows here, with what hooks said of it.'),
  );
}

async function diffOf(context: Context, key: unknown, read: () => Promise<string>, command: string): Promise<Content> {
  const blocks = () =>
    read().then(
      (patch) => orElse(patchBlocks(patch, command), NO_CHANGES),
      (error) => [empty('No diff', errorMessage(error))],
    );
  return { blocks: await context.recent('diff', key, blocks) };
}

function riskOf({ risk }: Session): Status | undefined {
  return risk?.score
    ? { text: `Risk ${risk.score}: ${risk.reasons.join('; ')}`, tone: risk.score < 0.5 ? 'warn' : 'bad' }
    : undefined;
}

function alertOf(session: Session, ...others: (Status | undefined)[]): Status | undefined {
  const successor = 'takenOverBy' in session && session.takenOverBy;
  const reason = successor
    ? { text: `It was taken over by run ${successor}.`, tone: 'muted' as const }
    : session.reason && { text: session.reason, tone: statusOf(session.state).tone };
  const all = given(reason, ...others, session.state !== 'paused' && riskOf(session));
  return all[0] && { text: all.map(({ text }) => oneLine(text)).join(' · '), tone: all[0].tone };
}

function spendFacts(session: Session): string[] {
  const [tokens, share] = [tokensOf(session.spend), contextShare(session.context)];
  const cost = `${'estimated' in session && session.estimated ? 'about' : 'cost'} ${dollars(session.spend.costUsd)}`;
  return given(cost, tokens && `${compact(tokens)} tokens`, share && `context ${share}`);
}

function actionsOf(run: Run): Action[] {
  const { id: target, worktree } = run;
  const name = `${target} (${oneLine(run.title).slice(0, 30)})`;
  if (isLive(run)) {
    return [
      { name: 'send', target, label: 'Send', question: `Message for ${target}:`, takesText: true },
      { name: 'stop', target, label: 'Stop', question: `Stop ${name}?` },
    ];
  }
  const merge = currentMerge(run);
  const isStuck = !worktree?.removed && (merge?.state === 'conflict' || merge?.state === 'failed-checks');
  return given<Action>(
    { name: 'send', target, label: 'Reply', question: `Continue ${target} with:`, takesText: true },
    isStuck
      ? {
          name: 'resolve',
          target,
          label: 'Resolve',
          question: `Bring ${merge.into} into ${target}, for its agent to put right?`,
        }
      : run.state !== 'succeeded' &&
          !run.takenOverBy && { name: 'resume', target, label: 'Resume', question: `Resume ${name}?` },
    mayMerge(run) &&
      worktree?.target && {
        name: 'merge',
        target,
        label: 'Merge',
        question: `Verify ${target}, and merge it into ${worktree.target}?`,
      },
  );
}

export async function runDetail(context: Context, run: Run): Promise<Detail> {
  const { host, query } = context;
  const { id, state } = run;
  const [merge, ms] = [currentMerge(run), timeAlive(run, host.now())];
  const pane = paneOf(PANES, query);
  const [request] = state === 'waiting' ? requestsOf(host, id) : [];
  const output = () =>
    timeline(
      context,
      (last) => readEvents(host, id, { last }),
      (events) => runEntries(run, events, query.whole),
      empty('No output yet', `The run is ${state}.`),
    );
  const content: Content =
    pane === 'Diff'
      ? await diffOf(context, [id, state], async () => (await diffRun(host, run)).patch, `tack runs diff ${id}`)
      : pane === 'Hooks'
        ? hooksOf(context, run.conversation)
        : pane === 'Usage'
          ? { blocks: usageBlocks(host, run) }
          : output();
  return {
    ...{ id, title: oneLine(run.title), status: statusOf(standingOf(run)), panes: PANES, pane, ...content },
    facts: given(
      id,
      run.harness,
      run.model,
      ms !== undefined && duration(ms),
      !isLive(run) && run.endedAt && `ended ${duration(host.now() - run.endedAt)} ago`,
      ...spendFacts(run),
      run.parent && `child of ${run.parent}`,
      pane === 'Diff' && run.worktree?.branch,
    ),
    alert: alertOf(
      request ? { ...run, reason: `Asks permission for: ${request.call}` } : run,
      merge && mergeStatus(merge),
    ),
    actions: [...(request?.actions ?? []), ...actionsOf(run)],
  };
}

/** The latest turn of the conversation that changed something. */
async function lastTurnPatch({ host }: Context, { id, cwd }: Conversation): Promise<string> {
  const { latestStep, withHistory } = await import('../checkpoints/history.ts');
  const { describeChanges } = await import('../checkpoints/patch.ts');
  return withHistory({ ...host, cwd }, async (store) => {
    const turn = latestStep(
      store,
      (step) => step.kind === 'turn' && step.conversation === id && agentChanges(step).length > 0,
    );
    return turn ? (await describeChanges(store, agentChanges(turn), true)).patch : '';
  });
}

export async function conversationDetail(context: Context, conversation: Conversation, id: string): Promise<Detail> {
  const { host, query } = context;
  const pane = paneOf(PANES, query);
  const content: Content =
    pane === 'Diff'
      ? await diffOf(context, id, () => lastTurnPatch(context, conversation), 'tack diff')
      : pane === 'Usage'
        ? { blocks: usageBlocks(host, conversation) }
        : hooksOf(context, conversation.id, pane === 'Hooks' ? hookTimeline : conversationEntries);
  return {
    ...{ id, status: statusOf(conversation.state), alert: alertOf(conversation), panes: PANES, pane, ...content },
    title: oneLine(conversation.title) || 'No prompt yet',
    facts: [
      'interactive',
      ...given(conversation.harness, conversation.model),
      `active ${duration(host.now() - conversation.lastAt)} ago`,
      ...spendFacts(conversation),
    ],
  };
}
