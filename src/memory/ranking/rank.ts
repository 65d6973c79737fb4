import type { Entry } from '../index/timeline.ts';
import type { MemoryStore } from '../store.ts';
import { askedDays } from './dates.ts';
import { closeness, priorFor } from './prior.ts';
import { TRAIT } from './signals.ts';
import { scoreQuery, type TermScores } from './term-scores.ts';
import { WEIGHTS } from './weights.ts';

/** The best matches by their own words, around which the others are looked for. */
const SEEDS = 120;
const LINKED_SEEDS = 20;

export interface Ranked {
  entry: Entry;
  score: number;
}

interface Lender {
  row: number;
  share: number;
}

const bestFirst = (a: Ranked, b: Ranked) => b.score - a.score || b.entry.created - a.entry.created;

/** The memories that best answer a query, best first. Call it within `store.reading`. */
export function rank(store: MemoryStore, query: string, isWanted: (entry: Entry) => boolean): Ranked[] {
  const { index, timeline } = store;
  const ranges = askedDays(query, store.host.now());
  const terms = scoreQuery(index, timeline, query);
  const { prior, ceiling } = priorFor(query, terms, ranges, timeline.totalLength / timeline.size || 1);
  const dated = (entry: Entry) => WEIGHTS.datedBase * closeness(entry.day, ranges);

  const own = new Float32Array(timeline.byRow.length);
  for (const term of terms) addScores(own, term);
  if (ranges.length > 0)
    for (const entry of timeline.byRow) if (entry) own[entry.row] = (own[entry.row] ?? 0) + dated(entry);
  const seeds = seedsOf(own, ceiling, (row) => {
    const entry = timeline.byRow[row];
    return entry && isWanted(entry) ? { entry, score: (own[row] ?? 0) * prior(entry) } : undefined;
  });

  const links = linksOf(store, seeds, isWanted);
  const candidates = new Set([...seeds, ...links.keys()]);
  for (const { before, after, traits } of seeds) {
    // Being saved next to a match is not enough to be listed, unless that match was a question.
    if (after && traits & TRAIT.asks && isWanted(after)) candidates.add(after);
    for (const near of [before, after, before?.before, after?.after]) {
      if (near && (own[near.row] ?? 0) > 0 && isWanted(near)) candidates.add(near);
    }
  }
  return [...candidates]
    .map((entry) => {
      const lenders = lendersOf(entry, links.get(entry) ?? [], own);
      let score = dated(entry);
      for (const { scores } of terms) score += strongest(scores, entry.row, lenders);
      return { entry, score: score * prior(entry) };
    })
    .sort(bestFirst);
}

function addScores(totals: Float32Array, { rows, scores }: TermScores): void {
  for (const row of rows) totals[row] = (totals[row] ?? 0) + (scores[row] ?? 0);
}

/** Newest first, so that of equals the newest stay. A row that could not get in even at the ceiling is not judged. */
function seedsOf(own: Float32Array, ceiling: number, judge: (row: number) => Ranked | undefined): Entry[] {
  let kept: Ranked[] = [];
  let floor = 0;
  for (let row = own.length - 1; row > 0; row--) {
    const ranked = (own[row] ?? 0) * ceiling > floor ? judge(row) : undefined;
    if (!ranked || ranked.score <= floor || kept.push(ranked) < 2 * SEEDS) continue;
    kept = kept.sort(bestFirst).slice(0, SEEDS);
    floor = kept.at(-1)?.score ?? 0;
  }
  return kept
    .sort(bestFirst)
    .slice(0, SEEDS)
    .map(({ entry }) => entry);
}

/** A word's score for an entry: its own, or the best that is lent to it. */
function strongest(scores: Float32Array, row: number, lenders: Lender[]): number {
  return lenders.reduce((best, lender) => Math.max(best, lender.share * (scores[lender.row] ?? 0)), scores[row] ?? 0);
}

/** The memories that may lend an entry a word that it lacks, and what share of its score. One without a match has none. */
function lendersOf(entry: Entry, linked: Entry[], own: Float32Array): Lender[] {
  const lenders = linked.map(({ row }) => ({ row, share: WEIGHTS.link }));
  for (const side of ['before', 'after'] as const) {
    let near = entry[side];
    for (let distance = 1; near && distance <= WEIGHTS.reach; distance++, near = near[side]) {
      const next = side === 'before' && near.traits & TRAIT.asks ? WEIGHTS.reply : WEIGHTS[side];
      const share = distance === 1 ? next : distance === 2 ? WEIGHTS.second : WEIGHTS.sitting;
      if (own[near.row] && near.status === 'active') lenders.push({ row: near.row, share });
    }
  }
  return lenders;
}

function linksOf(store: MemoryStore, seeds: Entry[], isWanted: (entry: Entry) => boolean): Map<Entry, Entry[]> {
  const links = new Map<Entry, Entry[]>();
  const { byRow } = store.timeline;
  const rows = seeds.slice(0, LINKED_SEEDS).map(({ row }) => row);
  for (const { source, resolved } of store.index.relations(store.keys(), rows)) {
    const [from, to] = [byRow[source], byRow[resolved ?? 0]];
    if (!from || !to || !isWanted(from) || !isWanted(to)) continue;
    links.set(from, [...(links.get(from) ?? []), to]);
    links.set(to, [...(links.get(to) ?? []), from]);
  }
  return links;
}
