import { realTarget } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { dataPath, isInside } from '../base/paths.ts';
import type { Usage } from '../harness/events.ts';
import { queryLog } from '../hooks/log/log.ts';
import type { LoggedEvent } from '../hooks/log/record.ts';
import { ConversationState } from '../hooks/state.ts';
import { conversationRisk } from './conversation-risk.ts';
import { select } from './database.ts';
import type { Risk, Run, Spend } from './model.ts';

const STALL_MS = 5 * 60_000;
/** Many harnesses say nothing when they are closed. */
const GONE_MS = 60 * 60_000;

/** A conversation that a person started, as its hooks have shown it. */
export interface Conversation {
  id: string;
  harness: string;
  project: string;
  cwd: string;
  model?: string;
  /** Its first prompt. */
  title: string;
  /** `waiting` is for a permission, and `idle` for the next prompt. */
  state: 'running' | 'waiting' | 'stalled' | 'idle' | 'ended';
  reason?: string;
  startedAt: number;
  lastAt: number;
  spend: Spend;
  context?: Run['context'];
  /** Only while it has not ended. */
  risk?: Risk;
}

interface ConversationFilter {
  since?: number;
  project?: string;
  limit?: number;
  /** Working out the risk is most of the time that a list takes. */
  withoutRisk?: boolean;
}

function stateOf({ kind, at }: LoggedEvent, now: number): Conversation['state'] {
  if (kind === 'session-end' || now - at > GONE_MS) return 'ended';
  if (kind === 'waiting') return 'waiting';
  if (kind === 'stop' || kind === 'session-start') return 'idle';
  return now - at > STALL_MS ? 'stalled' : 'running';
}

const isManaged = (host: Host, id: string) => select(host, 'SELECT 1 FROM conversations WHERE id = ?', id).length > 0;

/** Interactive conversations that were active since a time (by default, in the last hour), the latest first. */
export function listConversations(host: Host, filter: ConversationFilter = {}) {
  const now = host.now();
  const worktrees = realTarget(dataPath(host, 'worktrees'));
  const found = queryLog(host, (store) => {
    const timeFrom = store.db.prepare('SELECT at FROM events WHERE id >= ? ORDER BY id LIMIT 1');
    const { top } = store.db.prepare('SELECT max(id) + 1 AS top FROM events').get() as { top: number | null };
    // Times have no index, but they rise with ids.
    let [low, high] = [0, top ?? 0];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((timeFrom.get(middle) as { at: number }).at < (filter.since ?? now - GONE_MS)) low = middle + 1;
      else high = middle;
    }
    const active = store.db.prepare(`SELECT conversation AS id FROM events NOT INDEXED WHERE id >= ?
      AND project = coalesce(?, project) GROUP BY conversation ORDER BY max(events.id) DESC`);
    const ids = (active.all(low, filter.project ?? null) as { id: string }[]).map(({ id }) => id);
    return ids
      .filter((id) => !isManaged(host, id))
      .slice(0, filter.limit)
      .flatMap((id): Conversation[] => {
        const opening = store.select({ conversation: id, afterId: 0, limit: 4 });
        const [last] = store.select({ conversation: id, limit: 1 });
        const [first] = opening;
        if (!first || !last || isInside(worktrees, first.cwd)) return [];
        const state = stateOf(last, now);
        const { costUsd, contextTokens, contextWindow } = new ConversationState(host, id).get<Usage>('usage') ?? {};
        return [
          {
            ...{ id, harness: last.harness, project: last.project, cwd: last.cwd, state },
            model: last.model ?? opening.find(({ model }) => model)?.model,
            title:
              opening
                .find(({ kind }) => kind === 'prompt')
                ?.text?.trim()
                .split('\n', 1)[0] ?? '',
            reason: state === 'waiting' ? last.text : undefined,
            ...{ startedAt: first.at, lastAt: last.at, spend: costUsd === undefined ? {} : { costUsd } },
            context: contextTokens === undefined ? undefined : { tokens: contextTokens, window: contextWindow },
            risk: state === 'ended' || filter.withoutRisk ? undefined : conversationRisk(store, id, first.cwd),
          },
        ];
      });
  });
  return found ?? [];
}
