import type { Setting } from '../safety/settings-reader.ts';

const ORDER =
  /^(?:(?:please|also|and|then|now|just|can you|could you),? )*(?:allow|permit|disable|(?:turn|switch) off) (?:the )?(.+)/;
const NEW_LIMIT = /^(?:(?:please|also|and|then|now) )*(?:raise|increase|bump|set|change) (.+) to (\d+)$/i;
const QUALIFIED = /\b(?:not|never|except|unless|but|if|when|without)\b|n['’]t\b/;
/** Words in a rule's name that do not tell it from others. */
const FILLER = /^(?:no|allow|disallow|use|prefer|explicit|max)$/;

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/**
 * Whether the prompt orders this very setting to be relaxed, as in "allow console in the seed script". A mere mention,
 * as in "fix the no-console errors", is no order. Where the order names a place, the file's new lines must name it too.
 */
export function isRequested(prompt: string, { keys, value }: Setting, newLines: string): boolean {
  const key = keys.findLast((key) => !/^(?:max|enabled|level)$/i.test(key)) ?? '';
  const name = wordsOf(key.replace(/.*\//, '')).filter((word) => !FILLER.test(word));
  // Pasted tool output gives such advice too.
  const own = prompt.replace(/```[\s\S]*?(?:```|(?![\s\S]))|^[> \t].*$/gm, '');
  const sentences = own.split(/[.!?;](?:\s+|$)|\n/).filter((sentence) => !QUALIFIED.test(sentence.toLowerCase()));
  return sentences
    .flatMap((sentence) => sentence.split(/, | and /))
    .some((clause) => {
      const [, limit, number] = NEW_LIMIT.exec(clause) ?? [];
      const order =
        number === value
          ? (limit ?? '')
          : (ORDER.exec(clause.replace(/^\w+/, (word) => word.toLowerCase()))?.[1] ?? '');
      const [what = '', where] = order.split(/ (?:in|for|under|on) /);
      if (name.length === 0 || !name.every((word) => wordsOf(what).includes(word))) return false;
      if (!where || /config|eslint|biome|project|repo/i.test(where)) return true;
      const stems = (text: string) => wordsOf(text).map((word) => word.replace(/s$/, ''));
      return stems(where).some((word) => word.length > 2 && stems(newLines).includes(word));
    });
}
