import { sha256 } from '../../base/hash.ts';
import { displayPath } from '../../base/paths.ts';
import { shorten } from '../../base/words.ts';
import type { ToolCall, Verdict } from '../../harness/events.ts';
import { addedLines } from '../../harness/file-changes.ts';
import { redactForStorage } from '../../safety/stored-text.ts';
import type { HookContext } from '../hook.ts';
import { forgetOldRefusals, idOf, type Refusal, recordRefusal, takeGrant } from './refusals.ts';

/** Several guards may object to one call. They share one refusal, so that one approval covers it. */
const cases = new WeakMap<ToolCall, { refusal: Refusal; granted: Refusal | undefined }>();

/** Nothing if `tack allow` has permitted the call, else a question where the harness asks and a refusal where not. */
export function askOrRefuse(
  reason: string,
  explained: { rule: string; harm: string }[],
  call: ToolCall,
  context: HookContext,
): Verdict | undefined {
  const { host, probe } = context;
  if (!cases.has(call)) {
    const refusal = refusalOf(call, context);
    cases.set(call, { refusal, granted: probe ? undefined : attempt(() => takeGrant(host, refusal.hash), context) });
  }
  const { refusal, granted } = cases.get(call) as { refusal: Refusal; granted: Refusal | undefined };
  const id = idOf(refusal.hash);
  for (const { rule, harm } of explained) refusal.harms[rule] = redactForStorage(harm);
  if (granted && explained.every(({ rule }) => rule in granted.harms)) {
    context.audit('approval', `${id} was allowed once: ${explained.map(({ rule }) => rule).join(', ')}`);
    return undefined;
  }
  if (!probe) {
    attempt(() => recordRefusal(host, refusal), context);
    context.later(() => attempt(() => forgetOldRefusals(host), context));
  }
  const route = `the user can permit this exact call once with \`tack allow ${id}\` in their own terminal.`;
  if (context.canAsk) return { decision: 'ask', reason: `${reason}\nIf nobody can be asked here, ${route}` };
  return { decision: 'deny', reason: `${reason}\nA retry is refused too. If it is really wanted, ${route}` };
}

/** A data folder that cannot be used must not turn a refusal into a pass. */
function attempt<T>(work: () => T, context: HookContext): T | undefined {
  try {
    return work();
  } catch (error) {
    context.warn(error);
    return undefined;
  }
}

function refusalOf(call: ToolCall, { host }: HookContext): Refusal {
  const cwd = call.kind === 'shell' ? call.cwd : host.cwd;
  const [what, shown] = subjectOf(call, (file) => displayPath(host, file));
  return {
    hash: sha256(JSON.stringify([cwd, call.kind, what])),
    call: shorten(redactForStorage(shown), 4000),
    cwd,
    harms: {},
    at: host.now(),
  };
}

/** What makes two calls the same, and how to show it. Descriptions and time limits differ between retries. */
function subjectOf(call: ToolCall, display: (file: string) => string): [what: unknown, shown: string] {
  if (call.kind === 'shell') return [call.command.trim(), call.command.trim()];
  if (call.kind === 'edit') {
    const lines = call.changes.flatMap((change) => [
      `${change.action} ${display(change.path)}`,
      ...addedLines(change).map((line) => `+ ${line}`),
    ]);
    return [call.changes, lines.join('\n')];
  }
  if (call.kind !== 'read' && call.kind !== 'search')
    return [[call.name, call.input], `${call.name} ${JSON.stringify(call.input)}`];
  const paths = call.kind === 'read' ? call.paths : [call.path];
  return [paths, `${call.kind} ${paths.map(display).join(', ')}`];
}
