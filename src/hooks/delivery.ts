import fs from 'node:fs';
import path from 'node:path';
import { errorCode, explainError, TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { forTerminal } from '../base/words.ts';
import type { Dialect } from '../harness/dialect.ts';
import type { HookEvent, Verdict } from '../harness/events.ts';
import { redactForStorage } from '../safety/stored-text.ts';
import { fingerprint } from './fingerprint.ts';
import { joined } from './run-hooks.ts';
import type { ConversationState } from './state.ts';

/** Past about 10,000 characters, harnesses cut a message or swap it for a file path. */
const MAX_CHARS = 9500;
const MAX_REFUSED_STOPS = 4;

interface RefusedStops {
  count: number;
  /** How the last reason began. */
  opening: string;
}

const isRefusedStops = is.record<RefusedStops>({ count: is.number, opening: is.string });

const stopKey = (event: HookEvent) => `stops:${event.agent?.id ?? ''}`;
const contextKey = (event: HookEvent) => `context:${event.agent?.id ?? ''}`;
const NOTICE_KEY = 'notice';
const cut = (text: string) => (text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS)}…` : text);

/** Some harnesses hand the reason for a refused stop back as if the user had typed it. */
export function isStopFeedback(event: HookEvent, state: ConversationState): boolean {
  if (event.kind !== 'prompt') return false;
  const stops = state.get(stopKey(event), isRefusedStops);
  if (stops && event.prompt.includes(stops.opening)) return true;
  if (stops) state.set(stopKey(event), undefined);
  return false;
}

/** Fits a verdict to what the harness will obey at this event. */
export function deliverable(verdict: Verdict, event: HookEvent, dialect: Dialect, state: ConversationState): Verdict {
  let { decision, reason, context, notice } = verdict;
  if (decision === 'ask' && !dialect.canAsk(event)) decision = 'deny';
  if (decision && !dialect.canRefuse(event)) [decision, context] = [undefined, joined([reason, context])];
  if (event.kind === 'stop' || event.kind === 'subagent-stop') {
    const before = state.get(stopKey(event), isRefusedStops);
    const count = (before?.count ?? 0) + 1;
    const opening = reason?.trim().slice(0, 40);
    // Without a stored count there is no bound, so then no stop is refused.
    if (decision && !(count <= MAX_REFUSED_STOPS && state.set(stopKey(event), { count, opening }))) {
      [decision, notice] = [undefined, joined([notice, `tackroom let the agent stop with this open: ${reason}`])];
    }
    if (!decision && before && !(verdict.decision && event.continued)) state.set(stopKey(event), undefined);
  }
  if (dialect.carriesContext(event)) context = joined([takeKept(state, contextKey(event)), context]);
  else if (context) {
    if (decision) reason = joined([reason, context]);
    else keep(state, contextKey(event), context);
    context = undefined;
  }
  // A harness that does not wait for a result's hooks may not show what they say.
  if (event.kind !== 'after-tool') notice = joined([takeKept(state, NOTICE_KEY), notice]);
  const messages = {
    context: context && cut(context),
    notice: notice && cut(forTerminal(notice)),
    output: verdict.output,
  };
  return decision ? { ...messages, decision, reason: cut(forTerminal(reason ?? '')) } : messages;
}

/** For an event whose reply nobody reads. */
export function keepForNextEvent(
  { reason, context, notice }: Verdict,
  event: HookEvent,
  state: ConversationState,
): Verdict {
  keep(state, contextKey(event), joined([reason, context]));
  keep(state, NOTICE_KEY, notice);
  return {};
}

function keep(state: ConversationState, key: string, text: string | undefined): void {
  if (text) state.set(key, redactForStorage(cut(joined([state.get(key, is.string), text]) ?? '')));
}

function takeKept(state: ConversationState, key: string): string | undefined {
  const text = state.get(key, is.string);
  if (text) state.set(key, undefined);
  return text;
}

export function describeProblem(problem: unknown): string {
  const { message, hint = problem instanceof TackError ? '' : 'Run `tack doctor`.' } = explainError(problem);
  return `tackroom: ${message.replace(/[^.?]$/, '$&.')} ${hint}`.trim();
}

/** The first problem that this conversation has not been told of. */
export function nextWarning(host: Host, event: HookEvent, state: ConversationState, problems: unknown[]) {
  if (state.fault) return storageWarning(host, event);
  const late = state.get('late-warning', is.string);
  for (const text of [...problems.map(describeProblem), ...(late ? [late] : [])]) {
    const key = `warned:${fingerprint(text.replace(/\d+/g, ''))}`;
    if (!state.get(key) && state.set(key, true)) return text;
  }
  return undefined;
}

/** For a problem that came up after the reply was sent. */
export function warnNextTime(state: ConversationState, problem: unknown): void {
  const text = describeProblem(problem);
  if (state.get('late-warning') !== text) state.set('late-warning', text);
}

// The data folder cannot remember that it is broken, so an empty file in the temporary folder does.
function storageWarning(host: Host, event: HookEvent): string | undefined {
  const name = `tack-warned-${fingerprint(dataPath(host) + event.conversation)}`;
  try {
    fs.writeFileSync(path.join(host.env.TMPDIR || host.env.TEMP || '/tmp', name), '', { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) === 'EEXIST' || event.kind !== 'session-start') return undefined;
  }
  const cause = `cannot write to ${dataPath(host)}`;
  const hint = 'Make it writable or free some space, or point TACK_HOME elsewhere.';
  return describeProblem(new TackError(`${cause}, so nothing is logged. Guards still judge.`, { hint }));
}
