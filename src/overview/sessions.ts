import type { Host } from '../base/host.ts';
import { DAY_MS } from '../base/time.ts';
import { select } from '../runs/database.ts';
import {
  type Conversation,
  getRun,
  LIVE_STATES,
  listConversations,
  listRuns,
  type Run,
  type RunState,
} from '../runs/index.ts';
import { logVersion } from './changes.ts';
import type { Context } from './tab.ts';

/** A run that tackroom started, or a conversation that a person did. */
export type Session = Run | Conversation;

export const isRun = (session: Session): session is Run => 'seq' in session;

const CONVERSATIONS = 50;

/** Those of the last day. Reading them takes long, so a busy log brings a new list twice a second at most. */
export function conversationsOf({ host, project, recent }: Context): Conversation[] {
  const version = recent('log version', Math.floor(host.now() / 500), () => logVersion(host));
  const since = host.now() - DAY_MS;
  return recent('conversations', [project, version], () =>
    listConversations(host, { project, since, limit: CONVERSATIONS }),
  );
}

/** The newest runs with every word of the search in their id, title, harness, state, model, group or labels. */
export function findRuns(
  host: Host,
  project: string | undefined,
  states: readonly RunState[] | undefined,
  search: string,
  limit: number,
): Run[] {
  const words = search.split(/\s+/).filter(Boolean);
  if (words.length === 0) return listRuns(host, { project, states, limit });
  const query = `SELECT id FROM runs WHERE project = coalesce(?1, project)
      AND (?2 IS NULL OR state IN (SELECT value FROM json_each(?2)))
      AND NOT EXISTS (SELECT 1 FROM json_each(?3) WHERE NOT instr(lower(
        json_extract(data, '$.id', '$.title', '$.harness', '$.state', '$.model', '$.group', '$.labels')), lower(value)))
    ORDER BY seq DESC LIMIT ?4`;
  const found = select<{ id: string }>(
    host,
    query,
    project ?? null,
    states ? JSON.stringify(states) : null,
    JSON.stringify(words),
    limit,
  );
  return found.map(({ id }) => getRun(host, id));
}

export const liveRuns = (host: Host, project: string | undefined) =>
  listRuns(host, { states: LIVE_STATES }).filter((run) => project === undefined || run.project === project);
