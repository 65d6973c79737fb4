import { BASE_FORMS, STOP_WORDS } from './text-search-words.ts';

// Scripts written without spaces: Thai, kana, Han and Hangul. Ranges compile much faster than Unicode script classes.
const UNSPACED = '\\u0e01-\\u0e5b\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7a3\\u{20000}-\\u{323af}';
const RUN = `([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+(?:\\+\\+|#(?!\\w))?`;
const ASCII_RUN = /[A-Za-z0-9]+(?:\+\+|#(?!\w))?/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const PLAIN_WORD = /^[A-Z]?[a-z0-9]*$/;
const CAMEL_JOINT = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** A query is cut off here, since each term costs a look-up. */
const MAX_QUERY_TERMS = 64;

/** Made on first use, since Unicode's classes are slow to load. */
let anyRun: RegExp | undefined;
const runPattern = () => (anyRun ??= new RegExp(RUN, 'gu'));

function* runsOf(text: string): Generator<{ run: string; unspaced: boolean }> {
  const matches = NOT_ASCII.test(text) ? text.normalize('NFKC').matchAll(runPattern()) : text.matchAll(ASCII_RUN);
  for (const [run, unspaced] of matches) yield { run, unspaced: unspaced !== undefined };
}

/** `getUserById` is itself and its four parts; `C++` and `C#` stay apart from `C`. */
function wordsOf(run: string): string[] {
  if (PLAIN_WORD.test(run)) return [baseForm(run)];
  const spelled = /^[cf](\+\+|#)$/i.test(run)
    ? run.replace('++', 'pp').replace('#', 'sharp').toLowerCase()
    : run.replace(/[+#]+$/, '');
  const parts = spelled.split(CAMEL_JOINT);
  return (parts.length > 1 ? [spelled, ...parts] : parts).map(baseForm);
}

function baseForm(part: string): string {
  const word = part.toLowerCase();
  return BASE_FORMS.get(word) ?? word;
}

function pairsOf(characters: string[]): string[] {
  return characters.slice(1).map((character, i) => characters[i] + character);
}

/** Text as FTS5 should see it: identifiers and paths in parts, Han text as characters and pairs of them. */
export function indexedText(text: string): string {
  const terms: string[] = [];
  for (const { run, unspaced } of runsOf(text)) {
    for (const term of unspaced ? [...run, ...pairsOf([...run])] : wordsOf(run)) terms.push(term);
  }
  return terms.join(' ');
}

/** The distinct terms to look up for a query. Stop words are dropped, unless they are all there is. */
export function queryTerms(query: string): string[] {
  const terms = new Set<string>();
  for (const { run, unspaced } of runsOf(query)) {
    const characters = [...run];
    for (const term of !unspaced ? wordsOf(run) : characters.length > 1 ? pairsOf(characters) : characters) {
      terms.add(term);
    }
  }
  const telling = [...terms].filter((term) => !STOP_WORDS.has(term));
  return (telling.length > 0 ? telling : [...terms]).slice(0, MAX_QUERY_TERMS);
}

/** An FTS5 expression for any of the terms. Quoting keeps each one from being read as an operator. */
export function matchAny(terms: readonly string[]): string {
  return terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(' OR ');
}
