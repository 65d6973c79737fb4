import type { Host } from '../base/host.ts';
import { isInside } from '../base/paths.ts';
import { count } from '../base/words.ts';
import { queryLog, readLog } from '../hooks/log/log.ts';
import type { Limits, Run, Spend } from './model.ts';

export const tokensOf = ({ input, output }: Spend) =>
  (input ?? output) === undefined ? undefined : (input ?? 0) + (output ?? 0);

/** The largest share used of a limit on spending. */
export function shareSpent(spent: Spend, { tokens, costUsd }: Limits): number {
  return Math.max(tokens ? (tokensOf(spent) ?? 0) / tokens : 0, costUsd ? (spent.costUsd ?? 0) / costUsd : 0);
}

/** Which limit has been passed, in words. */
export function passedLimit(spent: Spend, workedMs: number, { tokens, costUsd, timeoutMs }: Limits) {
  if (costUsd && (spent.costUsd ?? 0) > costUsd) return `It passed its limit of $${costUsd}.`;
  if (tokens && (tokensOf(spent) ?? 0) > tokens) return `It passed its limit of ${count(tokens, 'token')}.`;
  if (!timeoutMs || workedMs <= timeoutMs) return undefined;
  const time =
    timeoutMs < 120_000 ? count(timeoutMs / 1000, 'second') : count(Math.round(timeoutMs / 60_000), 'minute');
  return `It passed its limit of ${time}.`;
}

export const latestHookEvent = (host: Host) => queryLog(host, (store) => store.select({ limit: 1 })[0]?.id) ?? 0;

/** Follows the hook log for one run: the proof that its guards are called, and what they refuse. */
export class HookWatch {
  hasSeenHooks = false;
  readonly #host: Host;
  readonly #run: Run;
  #after: number;

  constructor(host: Host, run: Run) {
    this.#host = host;
    this.#run = run;
    this.#after = latestHookEvent(host);
  }

  /** How many calls the guards have refused since the last look. */
  newRefusals(latest = latestHookEvent(this.#host)): number {
    if (latest === this.#after) return 0;
    const { project, harness, conversation, worktree } = this.#run;
    const events = readLog(this.#host, { afterId: this.#after, project, harness, kinds: ['before-tool'] });
    this.#after = Math.max(latest, events.at(-1)?.id ?? 0);
    const own = events.filter(
      (event) => event.conversation === conversation || (worktree && isInside(worktree.path, event.cwd)),
    );
    this.hasSeenHooks ||= own.length > 0;
    return own.filter(({ decision }) => decision === 'deny').length;
  }
}
