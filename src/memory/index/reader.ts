import { type Database, statementsOf } from '../../base/database.ts';
import { matchAny, TOKENIZER } from '../../base/text-search.ts';
import { type Kind, type Memory, nameKey, type Status } from '../memory.ts';

/** Where a memory's file is. */
export interface Located {
  row: number;
  vault: number;
  name: string;
  id: string;
}

export interface IndexedRelation {
  source: number;
  type: string;
  target: string;
  /** `null` when no memory has that id or title. */
  resolved: number | null;
}

export interface ListFilter {
  vaults: number[];
  kinds?: readonly Kind[];
  statuses?: readonly Status[];
  tags?: readonly string[];
  harness?: string;
}

/** The low bits of an occurrence say which field it is in; the rest is the row. */
export const FIELD = { body: 0, title: 1, subject: 2 } as const;

const LOCATED = 'SELECT row, vault, name, id FROM files';
const IN_VAULTS = '+vault IN (SELECT value FROM json_each(:vaults))';
const among = (column: string, list: string) =>
  `(${list} IS NULL OR ${column} IN (SELECT value FROM json_each(${list})))`;
const FILTERED = `problem IS NULL AND ${IN_VAULTS} AND ${among('status', ':statuses')}
  AND NOT EXISTS (SELECT value FROM json_each(:tags) EXCEPT SELECT value FROM json_each(files.tags))
  AND (:harness IS NULL OR instr(',' || targets || ',', ',all,') OR instr(',' || targets || ',', ',' || :harness || ','))`;
const NAMED = (key: string) =>
  `WHERE (id = ${key} OR title_key = ${key}) AND ${IN_VAULTS} ORDER BY status != 'active', kind != 'entity', created DESC`;
const RELATIONS = `SELECT r.row AS source, type, target, (SELECT row FROM files ${NAMED('target_key')} LIMIT 1) AS resolved
  FROM relations r JOIN files USING (row) WHERE ${IN_VAULTS}`;
const OCCURRENCES = `SELECT json_group_array(doc * 4 + CASE col WHEN 'body' THEN 0 WHEN 'title' THEN 1 ELSE 2 END) AS list
  FROM occurrences WHERE`;
const ROWS = '(SELECT value FROM json_each(:rows))';

/** The questions that are put to the index. */
export function indexReader(db: Database) {
  const prepared = statementsOf(db);
  const all = <T>(sql: string, values: Record<string, unknown> = {}) => {
    const bind = (value: unknown) => (Array.isArray(value) ? JSON.stringify(value) : (value ?? null));
    return prepared(sql).all(Object.fromEntries(Object.entries(values).map(([k, v]) => [k, bind(v)]))) as T[];
  };
  const numbers = (sql: string, values: Record<string, unknown>): number[] =>
    JSON.parse(all<{ list: string }>(sql, values)[0]?.list ?? '[]');
  const filtered = ({ vaults, kinds, statuses, tags = [], harness }: ListFilter) => ({
    where: `${FILTERED} AND ${kinds ? 'kind IN (SELECT value FROM json_each(:kinds))' : 'true'}`,
    values: { vaults, statuses, tags, harness, ...(kinds && { kinds }) },
  });
  let stemmerReady = false;

  return {
    locate: (row: number) => all<Located>(`${LOCATED} WHERE row = :row`, { row })[0],
    /** By row. One query, since each would take and drop the file's lock. */
    copies(rows: number[]): Map<number, Memory> {
      const found = all<{ row: number; memory: string }>(`SELECT row, memory FROM copies WHERE row IN ${ROWS}`, {
        rows,
      });
      return new Map(found.map(({ row, memory }) => [row, JSON.parse(memory)]));
    },
    /** By id or title, the likeliest first. */
    named: (name: string, vaults: number[]) =>
      all<Located>(`${LOCATED} ${NAMED(':key')}`, { key: nameKey(name), vaults }),
    /** Newest first. */
    list(filter: ListFilter, limit: number): number[] {
      const { where, values } = filtered(filter);
      const newest = `SELECT row FROM files WHERE ${where} ORDER BY created DESC, row DESC LIMIT :limit`;
      return numbers(`SELECT json_group_array(row) AS list FROM (${newest})`, { ...values, limit });
    },
    rows(filter: ListFilter): number[] {
      const { where, values } = filtered(filter);
      return numbers(`SELECT json_group_array(row) AS list FROM files WHERE ${where}`, values);
    },
    problems: (vaults: number[]) =>
      all<Located & { problem: string }>(
        `SELECT vault, name, problem FROM files WHERE problem IS NOT NULL AND ${IN_VAULTS}`,
        { vaults },
      ),
    /** Those that start or end at one of `rows`, or with none given all of them. */
    relations(vaults: number[], rows?: number[]): IndexedRelation[] {
      if (!rows) return all(RELATIONS, { vaults });
      const keys = `SELECT id FROM files WHERE row IN ${ROWS} UNION SELECT title_key FROM files WHERE row IN ${ROWS}`;
      const wanted = new Set(rows);
      return all<IndexedRelation>(`${RELATIONS} AND r.row IN ${ROWS} UNION ${RELATIONS} AND target_key IN (${keys})`, {
        vaults,
        rows,
      }).filter(({ source, resolved }) => wanted.has(source) || wanted.has(resolved ?? 0));
    },
    /** The newest rows that hold a band of a sketch. */
    sketched: (band: string) =>
      numbers(
        'SELECT json_group_array(rowid) AS list FROM (SELECT rowid FROM texts(:band) ORDER BY rowid DESC LIMIT 40)',
        { band: matchAny([band]) },
      ),
    /** Terms as the index spells them. FTS5 offers its stemmer only through a table. */
    stems(terms: string[]): string[] {
      if (!stemmerReady) {
        db.exec(`PRAGMA temp_store = MEMORY;
          CREATE VIRTUAL TABLE temp.query USING fts5(text, content='', tokenize='${TOKENIZER}');
          CREATE VIRTUAL TABLE temp.query_stems USING fts5vocab(query, instance)`);
        stemmerReady = true;
      }
      prepared("INSERT INTO query (query) VALUES ('delete-all')").run();
      prepared('INSERT INTO query (rowid, text) VALUES (1, ?)').run(terms.join(' '));
      return [
        ...new Set(all<{ term: string }>('SELECT term FROM query_stems ORDER BY offset').map(({ term }) => term)),
      ];
    },
    /** `row * 4 + FIELD` for each time that a stem occurs. Far cheaper than FTS5's `bm25()`. */
    occurrences: (stem: string) => numbers(`${OCCURRENCES} term = :stem`, { stem }),
    /** The same for the other stems that begin with its root. */
    relatives: (stem: string, root: string) =>
      numbers(`${OCCURRENCES} term >= :first AND term <= :last AND term != :stem`, {
        first: root === stem ? `${stem}a` : root,
        last: `${root}zz`,
        stem,
      }),
  };
}

export type IndexReader = ReturnType<typeof indexReader>;
