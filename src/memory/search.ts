import { TackError } from '../base/errors.ts';
import { queryTerms } from '../base/text-search.ts';
import type { ListFilter } from './index/reader.ts';
import { isFor, type Kind, type Memory, type MemoryScope, nameKey, type Status } from './memory.ts';
import { rank } from './ranking/rank.ts';
import type { MemoryStore } from './store.ts';

const MAX_QUERY = 10_000;
const SNIPPET = 240;
/** At least this many of the best are read, to see which hold the query word for word. */
const READ_AT_LEAST = 25;

export interface Filter {
  scopes?: readonly MemoryScope[];
  kinds?: readonly Kind[];
  /** Default: active only. */
  statuses?: readonly Status[];
  /** All of these. */
  tags?: readonly string[];
  /** Only what is meant for this harness. */
  harness?: string;
  limit?: number;
}

export interface Hit extends Memory {
  snippet: string;
  /** Absent in a plain listing. */
  score?: number;
}

/** The best matches, or for an empty query the newest memories. */
export function searchMemory(store: MemoryStore, query: string, filter: Filter = {}): Hit[] {
  const { limit = 10 } = filter;
  if (query.length > MAX_QUERY) {
    throw new TackError(`The query is longer than ${MAX_QUERY} characters.`, { hint: 'Use a few telling words.' });
  }
  if (query.trim() === '') return listMemory(store, { ...filter, limit }).map((memory) => hitOf(memory));
  return store.reading(() => {
    const wanted = indexFilter(store, filter);
    const { vaults, kinds, statuses, harness } = wanted;
    const tagged = wanted.tags && new Set(store.index.rows(wanted));
    const ranked = rank(
      store,
      query,
      (entry) =>
        statuses.includes(entry.status) &&
        vaults.includes(entry.vault) &&
        (kinds?.includes(entry.kind) ?? true) &&
        (entry.targets === 'all' || isFor(entry.targets.split(','), harness)) &&
        (tagged?.has(entry.row) ?? true),
    );
    const phrase = nameKey(query);
    const best = ranked.slice(0, Math.max(limit, READ_AT_LEAST));
    const memories = store.allAt(best.map(({ entry }) => entry.row));
    const found = best
      .flatMap(({ score }, i) => {
        const memory = memories[i];
        return memory ? [{ memory, score: score * exactness(memory, phrase) }] : [];
      })
      .sort((a, b) => b.score - a.score);
    const terms = queryTerms(query);
    return found
      .filter(({ memory }, i) => found.findIndex((other) => other.memory.id === memory.id) === i)
      .slice(0, limit)
      .map(({ memory, score }) => ({ ...hitOf(memory, terms), score }));
  });
}

/** A factor for holding the query word for word, as the whole title or anywhere. */
function exactness({ title, body }: Memory, phrase: string): number {
  if (nameKey(title) === phrase) return 4;
  return `${title} ${body}`.toLowerCase().includes(phrase) ? 3 : 1;
}

/** Newest first. */
export function listMemory(store: MemoryStore, filter: Filter = {}): Memory[] {
  return store
    .reading(() => store.allAt(store.index.list(indexFilter(store, filter), filter.limit ?? -1)))
    .filter((memory) => memory !== undefined);
}

export const hitOf = (memory: Memory, terms: string[] = []): Hit => ({
  ...memory,
  snippet: snippetOf(memory.body, terms),
});

function indexFilter(store: MemoryStore, filter: Filter) {
  const given = <T>(list: readonly T[] | undefined) => (list?.length ? list : undefined);
  return {
    vaults: store.keys(given(filter.scopes)),
    kinds: given(filter.kinds),
    statuses: given(filter.statuses) ?? (['active'] as const),
    tags: given(filter.tags)?.map((tag) => tag.toLowerCase()),
    harness: filter.harness,
  } satisfies ListFilter;
}

/** The stretch of a body with the most of the query's words in it, on one line. */
function snippetOf(body: string, terms: string[], length = SNIPPET): string {
  const text = body.replace(/\s+/g, ' ');
  if (text.length <= length) return text;
  const lower = text.toLowerCase();
  const roots = terms.map((term) => term.slice(0, Math.max(4, term.length - 3)));
  const [best] = [0, ...roots.map((root) => Math.max(0, Math.min(lower.indexOf(root) - 60, text.length - length)))]
    .map((start) => ({
      start,
      found: roots.filter((root) => lower.slice(start, start + length).includes(root)).length,
    }))
    .sort((a, b) => b.found - a.found);
  const start = best?.start ?? 0;
  const piece = text.slice(start, start + length).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? `…${piece.replace(/^\S{0,20} /, '')}` : piece}${start + length < text.length ? '…' : ''}`;
}
