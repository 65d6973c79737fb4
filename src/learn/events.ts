import type { Host } from '../base/host.ts';
import type { Project } from '../base/project.ts';
import { parseAs } from '../base/rows.ts';
import { queryLog } from '../hooks/log/log.ts';
import { isDetail, type LoggedEvent } from '../hooks/log/record.ts';

type Row = Pick<LoggedEvent, 'id' | 'at' | 'harness' | 'conversation' | 'kind' | 'tool'> & { detail: string };

/** Only what a detector can use: most of a log is reads, and calls before they ran. */
const QUERY = `SELECT id, at, harness, conversation, kind, tool, detail FROM events
  WHERE project = ? AND id > ? AND at >= ?
    AND (kind IN ('prompt', 'stop', 'session-end') OR (tool IN ('shell', 'edit') AND (kind = 'after-tool' OR notable)))
  ORDER BY id LIMIT ?`;

export function eventsAfter(
  host: Host,
  { mainRoot }: Project,
  afterId: number,
  limit: number,
  since = 0,
): LoggedEvent[] {
  const rows = queryLog(host, ({ db }) => db.prepare(QUERY).all(mainRoot, afterId, since, limit) as Row[]) ?? [];
  // A damaged row keeps its place in the batch, and with no hook on record it is not learnt from.
  return rows.map(({ id, at, harness, conversation, kind, tool, detail }) =>
    Object.assign(parseAs(detail, isDetail) ?? { cwd: mainRoot, hooks: [], ms: 0 }, {
      id,
      at,
      harness,
      conversation,
      kind,
      tool,
      project: mainRoot,
    }),
  );
}
