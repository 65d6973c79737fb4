import { type Database, openDatabase, statementsOf, transaction } from '../../base/database.ts';
import { parseAs } from '../../base/rows.ts';
import { DAY_MS } from '../../base/time.ts';
import { isDetail, type LogFilter, type LoggedEvent, type NewEvent } from './record.ts';

const MIGRATIONS = [
  `CREATE TABLE events (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     name TEXT NOT NULL UNIQUE,
     at INTEGER NOT NULL,
     harness TEXT NOT NULL,
     conversation TEXT NOT NULL,
     project TEXT NOT NULL,
     kind TEXT NOT NULL,
     tool TEXT,
     notable INTEGER NOT NULL,
     detail TEXT NOT NULL
   );
   CREATE INDEX events_by_conversation ON events (conversation);
   CREATE INDEX events_by_project ON events (project);
   CREATE INDEX notable_events ON events (notable) WHERE notable;`,
];

const MAX_AGE_MS = 90 * DAY_MS;
const MAX_BYTES = 1024 ** 3;
/** Pruning goes in steps this small so that no caller waits on it. */
const PRUNE_STEP = 500;

type Row = Pick<LoggedEvent, 'id' | 'at' | 'harness' | 'conversation' | 'project' | 'kind'> & {
  tool: LoggedEvent['tool'] | null;
  detail: string;
};

/** The event database. `db` and `prepared` are for reading it in ways that `select` does not cover. */
export class EventStore {
  readonly db: Database;
  readonly prepared: ReturnType<typeof statementsOf>;

  constructor(file: string, busyTimeoutMs: number) {
    this.db = openDatabase(file, MIGRATIONS, busyTimeoutMs);
    this.prepared = statementsOf(this.db);
  }

  /** An event is stored once, however many processes bring it under the same name. */
  insert(events: readonly (readonly [name: string, event: NewEvent])[]): void {
    const statement = this.prepared(
      `INSERT OR IGNORE INTO events (name, at, harness, conversation, project, kind, tool, notable, detail)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    );
    transaction(this.db, () => {
      for (const [name, { at, harness, conversation, project, kind, tool, ...detail }] of events) {
        const notable = Number(Boolean(detail.audit) || detail.hooks.some((run) => run.said));
        statement.run(name, at, harness, conversation, project, kind, tool ?? null, notable, JSON.stringify(detail));
      }
    });
  }

  /** Oldest first. */
  select(filter: LogFilter): LoggedEvent[] {
    const oneOf = (column: string) => `${column} IN (SELECT value FROM json_each(?))`;
    const conditions = Object.entries({
      'conversation = ?': filter.conversation,
      // The plus keeps the planner on the narrower index.
      [`${filter.conversation === undefined ? '' : '+'}project = ?`]: filter.project,
      'harness = ?': filter.harness,
      [oneOf('kind')]: filter.kinds && JSON.stringify(filter.kinds),
      [oneOf('tool')]: filter.tools && JSON.stringify(filter.tools),
      'id > ?': filter.afterId,
      'at >= ?': filter.since,
      'notable AND notable = ?': filter.notable ? 1 : undefined,
    }).filter(([, value]) => value !== undefined);
    const fromEnd = filter.afterId === undefined;
    // With a bare parameter as its limit, SQLite compiles the statement again for each call.
    const rows = this.prepared(
      `SELECT id, at, harness, conversation, project, kind, tool, detail FROM events
       WHERE ${conditions.map(([condition]) => condition).join(' AND ') || 'TRUE'}
       ORDER BY id ${fromEnd ? 'DESC' : 'ASC'} LIMIT ? + 0`,
    ).all(...conditions.map(([, value]) => value), filter.limit ?? -1) as Row[];
    if (fromEnd) rows.reverse();
    // A damaged row stays where it is, and must not keep a guard from the others.
    return rows.flatMap(({ id, at, harness, conversation, project, kind, tool, detail }) => {
      const rest = parseAs(detail, isDetail);
      return rest ? Object.assign({ id, at, harness, conversation, project, kind, tool: tool ?? undefined }, rest) : [];
    });
  }

  /** Drops some of the oldest events if they are too old or the file is too large. True if there may be more to drop. */
  prune(now: number, maxBytes = MAX_BYTES): boolean {
    const { bytes, oldest } = this.prepared(
      `SELECT (page_count - freelist_count) * page_size AS bytes, (SELECT at FROM events ORDER BY id LIMIT 1) AS oldest
       FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
    ).get() as { bytes: number; oldest: number | null };
    const before = bytes > maxBytes ? Number.MAX_SAFE_INTEGER : now - MAX_AGE_MS;
    if (oldest === null || oldest >= before) return false;
    const drop = `DELETE FROM events WHERE id IN (SELECT id FROM events ORDER BY id LIMIT ${PRUNE_STEP}) AND at < ?`;
    return this.prepared(drop).run(before).changes > 0;
  }
}
