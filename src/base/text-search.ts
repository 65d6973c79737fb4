import { type Database, statementsOf } from './database.ts';
import { indexedText, matchAny, queryTerms } from './text-search-terms.ts';

export { matchAny, queryTerms };

export const TOKENIZER = 'porter unicode61 remove_diacritics 2';

const columnList = (fields: readonly string[]) => fields.map((field) => `"${field}"`).join(', ');

/** The SQL that creates an index, for a migration. It stores no text, so keep your own rows under the same ids. */
export function textIndexSchema(table: string, fields: readonly string[]): string {
  return `CREATE VIRTUAL TABLE ${table} USING fts5(${columnList(fields)},
    content='', contentless_delete=1, tokenize='${TOKENIZER}');`;
}

/** Which documents hold a term, in a table made by `textIndexSchema`. Ranking is the caller's. */
export function textIndex<Field extends string>(db: Database, table: string, fields: readonly Field[]) {
  const prepared = statementsOf(db);
  const insert = `INSERT OR REPLACE INTO ${table} (rowid, ${columnList(fields)}) VALUES (?${', ?'.repeat(fields.length)})`;
  const remove = `DELETE FROM ${table} WHERE rowid = ?`;
  const every = `SELECT json_group_array(rowid) AS ids FROM ${table} WHERE ${table} MATCH ?`;

  return {
    db,
    /** Adds a document, or replaces the one with this id. */
    put(id: number, document: Partial<Record<Field, string>>): void {
      prepared(insert).run(id, ...fields.map((field) => indexedText(document[field] ?? '')));
    },
    remove(id: number): void {
      prepared(remove).run(id);
    },
    /** Every document that holds a term, or any of several, in one field if given. */
    holding(terms: string | readonly string[], field?: Field): number[] {
      const any = matchAny([terms].flat());
      const expression = field ? `"${field}" : (${any})` : any;
      return JSON.parse((prepared(every).get(expression) as { ids: string }).ids);
    },
  };
}

export type TextIndex<Field extends string> = ReturnType<typeof textIndex<Field>>;
