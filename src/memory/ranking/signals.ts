import { DAY_MS } from '../../base/time.ts';
import type { Memory } from '../memory.ts';
import { statedDay, withoutDates } from './dates.ts';

/** Traits of a text that ranking uses, as bits. */
export const TRAIT = { asks: 1, onlyAsks: 2, tellsTime: 4, firstHand: 8 } as const;

const OPENING = 120;
// "Alice: ...", "auth: ...", "Alice (3 May): ..." or "10:30 Alice said, ...": whom or what the text is about.
// A function, since Unicode's classes are slow to load and a search needs none.
const labelPattern = () =>
  /^\P{L}*(\p{L}[\p{L}\p{N}_./'-]*(?: \p{Lu}[\p{L}.'-]*){0,2})(?: +(?:said|says|wrote),|(?: +(?:said|says|wrote))?[ ,*]*(?::\s|:\*|：))/u;
const ASIDES = /[([][^)\]\n]{0,60}[)\]]|\b\d\d?:\d\d(?: ?[ap]m\b)?|\b(?:on|at)\b/gi;
const DETAIL_LINE = /^(?:date|time|when|session|turn|id)\b.*\n/gim;
const AUTHOR_LINE = /^(?:speaker|author|from|by): *(.+)/im;
const TIME_WORDS =
  /\b(?:yesterday|tomorrow|tonight|today|ago|recently|since|(?:last|next|this|past) (?:\w+ )?(?:night|week|weekend|month|year|summer|winter|spring|fall|autumn|\w+day|mon|tues?|wed|thurs?|fri|sat|sun)|other day|(?:years|months|weeks))\b|昨天|明天|上周|下周|上个月|去年|天前/i;
const FIRST_PERSON = /\b(?:i|my|we|our)\b|我/i;

/** What ranking knows of a memory besides its words. */
export function signalsOf({ title, body, createdAt, tags }: Memory) {
  const opening = body.slice(0, OPENING);
  const label = labelOf(opening) ?? labelOf(title);
  const sentences = body.match(/[^.!?。！？\n]+[.!?。！？]*/g) ?? [];
  const statements = sentences.filter((sentence) => !/[?？]/.test(sentence)).join('');
  const asks = /[?？]/.test(body);
  return {
    subject: [label ?? title, ...tags].join(' '),
    day: statedDay(`${title}\n${opening}`) ?? Math.floor(Date.parse(createdAt) / DAY_MS),
    traits:
      (asks ? TRAIT.asks : 0) |
      (asks && statements.length < body.length / 2 ? TRAIT.onlyAsks : 0) |
      (TIME_WORDS.test(statements) ? TRAIT.tellsTime : 0) |
      (FIRST_PERSON.test(statements) ? TRAIT.firstHand : 0),
  };
}

function labelOf(text: string): string | undefined {
  if (!/[:：]|said|says|wrote/.test(text)) return undefined;
  return (AUTHOR_LINE.exec(text) ??
    labelPattern().exec(withoutDates(text.replace(DETAIL_LINE, '')).replace(ASIDES, ' ')))?.[1];
}
