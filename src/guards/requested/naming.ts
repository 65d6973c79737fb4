// Whether a user's words name a setting or a tool.
import { clausesOf } from '../excuses/orders.ts';

/** "ESLint shouldn't complain about console in scripts/". Without a place, that may as well ask for the code to be fixed. */
const NO_COMPLAINTS =
  /\b(?:\w+ (?:should ?n['’o]?t|must not|needs? to stop)|(?:make|tell) \w+ (?:to )?(?:stop|not(?: to)?)|do ?n['’o]?t(?: (?:want|let) \w+(?: to)?)?) (?:complain|warn|nag|flag|report)\w* (?:about |on )?(?=[^.,\n]{1,60} (?:in|under) (?!(?:the |this )?(?:repo|project)))/gi;
/** Words in a rule's name that do not tell it from others. */
const FILLER = /^(?:no|allow|disallow|use|prefer|explicit|max|ts|js|py)$/;
/** What people call a formatter's options, and the limits of a line. */
export const ALSO_CALLED: [key: RegExp, words: RegExp][] = [
  [
    /(?:line|print|column).?(?:len|width|limit)|max.?(?:width|len)/i,
    /\b(?:lines?|width|col(?:umn)?s?|char(?:acter)?s)\b|行宽|行长|[每单一]行|\d ?(?:列|个?字符)/i,
  ],
  [/indent|tab/i, /\b(?:indent\w*|tabs?|spaces)\b/i],
  [/quote/i, /\bquotes?\b/i],
  [/^semi/i, /\bsemi(?:-?colons?|s)?\b/i],
];

export const stemsOf = (text: string): string[] =>
  (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  ).map((word) => word.replace(/(?<=\w\w)s$/, '').replace(/^variable$/, 'var'));

export function names(text: string, name: string): boolean {
  const wanted = stemsOf(name).filter((word) => !FILLER.test(word));
  return wanted.length > 0 && wanted.every((word) => stemsOf(text).includes(word));
}

export const isCalled = (text: string, key: string) =>
  names(text, key) || ALSO_CALLED.some(([is, words]) => is.test(key) && words.test(text));

export const ordersIn = (prompt: string) =>
  clausesOf(prompt.replace(NO_COMPLAINTS, 'allow ')).flatMap(({ text, conditional }) => (conditional ? [] : text));
