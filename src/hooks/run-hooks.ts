import { explainError, TackError } from '../base/errors.ts';
import type { HookEvent, Verdict } from '../harness/events.ts';
import type { Hook, HookContext } from './hook.ts';
import type { HookRun } from './log/record.ts';

const LIMIT_MS = 20_000;
const STOP_LIMIT_MS = 150_000;

/** Milliseconds from an arbitrary start. `performance` is not loaded until it is used, and loading takes a while. */
export const elapsed = () => Math.round(process.uptime() * 1e5) / 100;
export const since = (start: number) => Math.round((elapsed() - start) * 100) / 100;

/** Runs the hooks that apply, in order. The strictest decision wins, and a hook that fails only loses its own say. */
export async function runHooks(hooks: Hook[], event: HookEvent, context: HookContext) {
  const runs: HookRun[] = [];
  const verdicts: Verdict[] = [];
  for (const hook of hooks) {
    if (!applies(hook, event)) continue;
    // A denied call will not happen, so gates must not spend their refusals on it. At a stop, all findings go together.
    if (context.decision === 'deny' && event.kind !== 'stop' && !hook.guard && !hook.last) continue;
    const start = elapsed();
    try {
      const verdict = await withinLimit(
        hook.run(event, context),
        event.kind.endsWith('stop') ? STOP_LIMIT_MS : LIMIT_MS,
      );
      const said = verdict?.decision ?? (verdict?.context ? 'context' : verdict?.notice ? 'notice' : undefined);
      runs.push({
        id: hook.id,
        ms: since(start),
        said,
        message: verdict?.reason ?? verdict?.context ?? verdict?.notice,
      });
      if (verdict) verdicts.push(verdict);
      if (context.decision !== 'deny') context.decision = verdict?.decision ?? context.decision;
    } catch (error) {
      const { message, hint = 'The other hooks still ran. See `tack log`.' } = explainError(error);
      runs.push({ id: hook.id, ms: since(start), said: 'fault', message });
      context.warn(new TackError(`the ${hook.id} hook failed: ${message}`, { hint }));
    }
  }
  const { decision } = context;
  const messages = {
    context: joined(verdicts.map((verdict) => verdict.context)),
    notice: joined(verdicts.map((verdict) => verdict.notice)),
    output: verdicts.find((verdict) => verdict.output !== undefined)?.output,
  };
  const reason = joined(verdicts.map((verdict) => verdict.reason)) ?? 'Refused by a tackroom hook.';
  const verdict: Verdict = decision ? { ...messages, decision, reason } : messages;
  return { verdict, runs };
}

/** Before a shell command: whether every hook that will see it succeed can do so while the agent goes on. */
export function successCanWait(hooks: Hook[], event: HookEvent, context: HookContext): boolean {
  if (event.kind !== 'before-tool' || event.call.kind !== 'shell') return false;
  const { call } = event;
  return hooks
    .filter(({ events, tools }) => events.includes('after-tool') && (tools?.includes('shell') ?? true))
    .every((hook) => hook.canWait?.({ ...event, call }, context));
}

export function joined(texts: (string | undefined)[]): string | undefined {
  return [...new Set(texts.filter(Boolean))].join('\n\n') || undefined;
}

function applies(hook: Hook, event: HookEvent): boolean {
  if (!hook.events.includes(event.kind)) return false;
  const isToolEvent = event.kind === 'before-tool' || event.kind === 'after-tool';
  return !isToolEvent || !hook.tools || hook.tools.includes(event.call.kind);
}

function withinLimit<T>(result: T | Promise<T>, limitMs: number): T | Promise<T> {
  if (!(result instanceof Promise)) return result;
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | 'done' | undefined;
    // Most hooks are done before the next tick, and a process's first timer is slow to set up.
    process.nextTick(() => {
      timer ||= setTimeout(() => reject(new Error(`no answer in ${limitMs / 1000} s`)), limitMs);
    });
    result.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      timer = 'done';
    });
  });
}
