/** "1 skill", "1,200 tokens". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  // Intl would do the grouping, but takes longer to load than most commands take to run.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? noun : plural}`;
}

/** "$1.50", or "$0.0004" where cents would show nothing. */
export function dollars(amount: number | undefined): string {
  return amount === undefined ? 'unknown' : `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

/** Controls other than tab and newline, and direction marks. As `\p{Cc}`, it would load Unicode's tables. */
const UNSAFE = /[^\t\n -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/g;

/** Text that cannot drive a terminal. */
export const forTerminal = (text: string) =>
  text.replaceAll('\r\n', '\n').replace(UNSAFE, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\uffe0-\uffe6]/g;

/** How wide a text is in a terminal, where a Chinese character takes two columns. */
export const columns = (text: string) => text.replace(WIDE, '  ').length;

/** At most `width` columns, the last an ellipsis if any were cut. Never half of a surrogate pair. */
export function shorten(text: string, width: number): string {
  if (text.length <= width && columns(text) <= width) return text;
  let kept = text.slice(0, width - 1);
  while (kept && columns(kept) >= width) kept = kept.slice(0, -Math.ceil((columns(kept) - width + 1) / 2));
  return `${kept.replace(/[\ud800-\udbff]$/, '')}…`;
}

export const oneLine = (text: string, width: number) => shorten(text.replace(/\s+/g, ' ').trim(), width);

/** One word for a POSIX shell, in quotes only if it needs them. */
export function shellWord(text: string): string {
  // Loading Unicode's letters takes a millisecond, which plain ASCII is spared.
  const unusual = text.replace(/[\w@%+=:,./-]+/g, '');
  const isPlain = unusual === '' ? text !== '' : unusual > '~' && /^[\p{L}\p{N}]+$/u.test(unusual);
  return isPlain ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Text for XML, or for a chat service that reads `<...>` as a mention or a link. */
export const escapeMarkup = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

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

/** Whether two words differ only in case, number and one letter or swap. Stricter than `closest`, to refuse on. */
export function isSlipFor(typed: string, word: string): boolean {
  const singular = (text: string) => text.replace(/ies$/, 'y').replace(/s$/, '');
  const isNear = (a: string, b: string) => {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    const [x, y] = [a.slice(same), b.slice(same)];
    const swapped = x.charAt(1) + x.charAt(0) + x.slice(2);
    return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || swapped === y;
  };
  const lower = typed.toLowerCase();
  return isNear(lower, word) || isNear(singular(lower), singular(word));
}

/** What to do about a syntax error on a line, counted from 1. It names a cause that an editor does not show. */
export function syntaxHint(text: string, lineNumber: number): string {
  const line = text.split('\n')[lineNumber - 1] ?? '';
  if (line.includes('\0')) return 'Save the file as UTF-8.';
  if (/\r./.test(line)) return 'Its lines end in CR alone. Save it with LF or CRLF line endings.';
  // These only look like ASCII, as an input method or a web page leaves them.
  const [found] = /[\u00a0\u3000“”‘’，：＝［］【】｛｝]/.exec(line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|#.*/g, '')) ?? [];
  if (found) return `Replace the ${found.trim() || 'no-break or wide space'} on that line with plain ASCII.`;
  return 'Correct that line and try again.';
}
