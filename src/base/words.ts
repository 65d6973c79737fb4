/** "1 skill", "1,200 tokens". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // Intl would do the grouping, but takes longer to load than most commands take to run.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

/** At most `width` characters, the last an ellipsis if any were cut. Never half of a surrogate pair. */
export function shorten(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

export const oneLine = (text: string, width: number) => shorten(text.replace(/\s+/g, ' ').trim(), width);

/** One word for a POSIX shell, in quotes only if it needs them. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** "a, b ,c" as a list. Chinese commas count too. */
export function splitList(text: string): string[] {
  return text
    .split(/[,，]/)
    .map((part) => part.trim())
    .filter(Boolean);
}

/** The known names that a mistyped one most likely meant. */
export function closest(name: string, known: Iterable<string>): string[] {
  const pairs = (word: string) => new Set([...` ${word}`].map((letter, i) => letter + (word[i] ?? ' ')));
  const typed = pairs(name.toLowerCase());
  const letters = (word: string) => [...word.toLowerCase()].sort().join('');
  const likeness = (word: string) => {
    // Two swapped letters leave a short word with few pairs in common.
    if (letters(word) === letters(name)) return 1;
    if (name.length > 2 && word.startsWith(name)) return 0.7;
    const other = pairs(word);
    return (2 * [...other].filter((pair) => typed.has(pair)).length) / (other.size + typed.size);
  };
  return [...new Set(known)]
    .map((word) => ({ word, score: likeness(word) }))
    .filter(({ score }) => score >= 0.45)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ word }) => word);
}
