import { queryTerms } from '../../base/text-search.ts';
import type { Item } from '../item.ts';
import {
  DESCRIPTION,
  FIRST_BODY,
  FIRST_ITEM,
  type ItemIndex,
  lengthOf,
  NAME,
  OTHER_NAMES,
  ownerOf,
  passageOf,
} from './item-index.ts';
import { synonymGroups } from './synonyms.ts';

/** What one occurrence counts for in a name, a description, an old name, a trigger, and a stretch of the body. */
const HEAD_WEIGHTS = { [NAME]: 2.5, [DESCRIPTION]: 1.2, [OTHER_NAMES]: 1 } as Record<number, number | undefined>;
const TRIGGER_WEIGHT = 1;
const BODY_WEIGHT = 0.2;
/** BM25's k1: the count at which a term earns half of what it can. */
const SATURATION = 1.5;
/** One Chinese word makes several overlapping pairs. */
const HAN_WEIGHT = 0.65;
const SYNONYM_WEIGHT = 0.6;
/** For a Chinese request, synonyms are all that an item written in English alone can earn. */
const TRANSLATION_LIFT = 2.2;
/** For the best and second-best phrase in which words of the request meet. */
const PHRASE_WEIGHTS = [0.6, 0.25];

export interface TextScores {
  /** By position in the index. */
  scores: Float64Array;
  /** What an item that matched every word in full would score. */
  ceiling: number;
}

/** The terms that a request and one passage share. */
interface Overlap {
  terms: number;
  weight: number;
}

const isHan = (text: string) => /[\u3400-\u9fff]/.test(text);
const hasHan = (item: Item | undefined) => item && (isHan(item.description) || item.triggers.findLast(isHan));

/** How strongly each item is about some rows' term, from 0 to 1, and how rare that is. */
function strengths(rows: Iterable<number>, items: number) {
  const counts = new Map<number, number>();
  for (const row of rows) {
    const [item, passage] = [ownerOf(row) - FIRST_ITEM, passageOf(row)];
    if (item >= 0)
      counts.set(
        item,
        (counts.get(item) ?? 0) + (HEAD_WEIGHTS[passage] ?? (passage < FIRST_BODY ? TRIGGER_WEIGHT : BODY_WEIGHT)),
      );
  }
  let holders = 0;
  for (const [item, count] of counts) {
    holders += Math.min(1, (1 + count) / 2);
    counts.set(item, count / (count + SATURATION));
  }
  return { byItem: counts, rarity: Math.log(1 + (items - holders + 0.5) / (holders + 0.5)) };
}

/** The groups of synonyms of which the request holds a whole member. */
function groupsIn(rowsByTerm: number[][]): Set<number> {
  const seen = new Map<number, number>();
  for (const row of rowsByTerm.flat()) if (ownerOf(row) < FIRST_ITEM) seen.set(row, (seen.get(row) ?? 0) + 1);
  return new Set([...seen].filter(([row, terms]) => terms >= lengthOf(row)).map(([row]) => ownerOf(row)));
}

/** BM25 over an item's passages, plus its synonyms, plus a reward for words that meet in one trigger. */
export function scoreText(index: ItemIndex, indexed: readonly (Item | undefined)[], need: string): TextScores {
  const items = indexed.length;
  const terms = queryTerms(need);
  const rowsByTerm = terms.map((term) => index.holding(term));
  const scores = new Float64Array(items);
  const phrases = new Map<number, Overlap>();
  let ceiling = 0;
  const add = (rows: Iterable<number>, weight: number, lift = (_item: number) => 1) => {
    const { byItem, rarity } = strengths(rows, items);
    for (const [item, strength] of byItem) scores[item] = (scores[item] ?? 0) + weight * rarity * strength * lift(item);
    return weight * rarity;
  };
  for (const [i, rows] of rowsByTerm.entries()) {
    const weight = add(rows, isHan(terms[i] ?? '') ? HAN_WEIGHT : 1);
    ceiling += weight;
    for (const row of rows) {
      const passage = passageOf(row);
      if (ownerOf(row) < FIRST_ITEM || passage === OTHER_NAMES || passage >= FIRST_BODY) continue;
      const earlier = phrases.get(row) ?? { terms: 0, weight: 0 };
      phrases.set(row, { terms: earlier.terms + 1, weight: earlier.weight + weight });
    }
  }
  const groups = synonymGroups();
  const translated = terms.some(isHan) ? (item: number) => (hasHan(indexed[item]) ? 1 : TRANSLATION_LIFT) : undefined;
  for (const group of groupsIn(rowsByTerm)) {
    const words = (groups[group] ?? []).map((word) => (isHan(word) ? [...word].join(' ') : word));
    add(index.holding(words), SYNONYM_WEIGHT, translated);
  }
  rewardPhrases(scores, phrases);
  return { scores, ceiling };
}

function rewardPhrases(scores: Float64Array, phrases: Map<number, Overlap>): void {
  const rewards = new Map<number, number[]>();
  for (const [row, { terms, weight }] of phrases) {
    if (terms < 2) continue;
    const item = ownerOf(row) - FIRST_ITEM;
    rewards.set(item, [...(rewards.get(item) ?? []), weight * Math.min(1, terms / lengthOf(row))]);
  }
  for (const [item, earned] of rewards) {
    earned.sort((a, b) => b - a);
    scores[item] = PHRASE_WEIGHTS.reduce((total, share, i) => total + share * (earned[i] ?? 0), scores[item] ?? 0);
  }
}
