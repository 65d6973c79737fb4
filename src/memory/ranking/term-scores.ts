import { queryTerms } from '../../base/text-search.ts';
import { STOP_WORDS } from '../../base/text-search-words.ts';
import { FIELD, type IndexReader } from '../index/reader.ts';
import type { Timeline } from '../index/timeline.ts';

const BM25 = {
  saturation: 0.9,
  lengthEffect: 0.4,
  /** A word in the title or tags, as so many in the body. */
  title: 1.5,
  /** A longer word that begins with the stem. */
  extension: 0.6,
  /** One Chinese character, against a pair. */
  character: 0.4,
};

/** A word is a name when this many memories have it as their subject, and it is mostly used that way. */
const NAME_MIN_MEMORIES = 4;
const NAME_MIN_SHARE = 0.4;
/** Shorter stems begin too many unrelated words. */
const MIN_PREFIX = 4;
/** What the stemmer leaves on, so that "deploy" and "deployment", or "injury" and "injured", still differ. */
const ENDING = /(?:i|ier|ag|ship)$/;
const HAN_SENTENCE = /[\u3400-\u9fff]{5,}/g;
const MAX_JOINED = 10;

/** Keeps a long runbook among short notes from being buried. */
const MAX_DAMPING = 2;

export interface TermScores {
  /** BM25, by row. */
  scores: Float32Array;
  /** The rows with a score. */
  rows: number[];
  /** For a name: the rows that have it as their subject. */
  subjects: Set<number> | undefined;
}

/** Scores for each of the query's terms that some memory holds. */
export function scoreQuery(index: IndexReader, timeline: Timeline, query: string): TermScores[] {
  const score = (terms: string[], weight: number) =>
    index
      .stems(terms)
      .map((stem) => ({ stem, ...scoreTerm(index, timeline, stem, weight) }))
      .filter(({ rows }) => rows.length > 0);
  const terms = queryTerms(query.replace(/\b(?:kind|type|sort)s? of\b/gi, ' '));
  // Two words in a row also count as one: "road trip" finds "roadtrip", and "set up" finds "setup".
  const words = terms.filter((term) => /^[a-z]+$/.test(term)).slice(0, MAX_JOINED);
  const found = score([...terms, ...words.slice(1).map((word, i) => words[i] + word)], 1);
  // In a Chinese sentence, a character that is in no known pair may be a word by itself.
  const paired = found.map(({ stem }) => stem).join('');
  const single = [...new Set(query.match(HAN_SENTENCE)?.join(''))].filter(
    (one) => !STOP_WORDS.has(one) && !paired.includes(one),
  );
  return single.length > 0 ? [...found, ...score(single.slice(0, MAX_JOINED), BM25.character)] : found;
}

/** How well each memory matches one stem. Related words count for part: "config" finds "configuration". */
function scoreTerm(index: IndexReader, timeline: Timeline, stem: string, weight: number): TermScores {
  const { lengths, size, totalLength, byRow } = timeline;
  const scores = new Float32Array(byRow.length);
  const rows: number[] = [];
  const subjects = tally(index.occurrences(stem), 1, lengths, scores, rows);
  const isName = subjects.length >= Math.max(NAME_MIN_MEMORIES, rows.length * NAME_MIN_SHARE);
  if (!isName && stem.length >= MIN_PREFIX && /^[a-z]+$/.test(stem)) {
    const root = stem.length > MIN_PREFIX + 1 ? stem.replace(ENDING, '') : stem;
    tally(index.relatives(stem, root.length >= MIN_PREFIX ? root : stem), BM25.extension, lengths, scores, rows);
  }

  const { saturation, lengthEffect } = BM25;
  const most = Math.log(1 + (size - rows.length + 0.5) / (rows.length + 0.5)) * (saturation + 1) * weight;
  const perByte = (saturation * lengthEffect) / (totalLength / size || 1);
  const fixed = saturation * (1 - lengthEffect);
  for (const row of rows) {
    const count = scores[row] ?? 0;
    scores[row] = (most * count) / (count + fixed + Math.min(perByte * (lengths[row] ?? 0), MAX_DAMPING));
  }
  return { scores, rows, subjects: isName ? new Set(subjects) : undefined };
}

/** Adds occurrences to `counts` and new rows to `rows`, and returns the rows that have the word as their subject. */
function tally(occurrences: number[], weight: number, lengths: Uint32Array, counts: Float32Array, rows: number[]) {
  const subjects: number[] = [];
  const inTitle = weight * BM25.title;
  for (const occurrence of occurrences) {
    const row = occurrence >> 2;
    const field = occurrence & 3;
    if (!lengths[row]) continue;
    if (field !== FIELD.subject) {
      const count = counts[row] ?? 0;
      if (count === 0) rows.push(row);
      counts[row] = count + (field === FIELD.title ? inTitle : weight);
    } else if (subjects.at(-1) !== row) subjects.push(row);
  }
  return subjects;
}
