import type { Environment } from '../../base/host.ts';

/** One byte. zsh writes a set top bit as `\M-` and a control character as `\C-`, and escapes no quote after either. */
const ESCAPE = String.raw`\\M-(?:\\C-.|\\[tn]|(?!\\C-|\\[tn]).)|\\C-.|\\(?!M-|C-).`;
const PART = String.raw`'[^']*'|\$'(?:[^'\\]|${ESCAPE})*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\]`;
/** The second form is how zsh prints a variable that is tied to an array, as PATH is. */
const VALUE = String.raw`=((?:${PART})*)| \w+=\( (.*?) \)$`;
const ENTRY = new RegExp(String.raw`^(?:export|declare|typeset)(?: -\w+)* (\w+)(?:${VALUE})`, 'gms');
const WORDS = new RegExp(`(?:${PART})+`, 'gs');
const PARTS = new RegExp(PART, 'gs');
const ESCAPES = new RegExp(String.raw`\\[0-7]{1,3}|${ESCAPE}`, 'gs');
const LETTERS: Record<string, number> = { a: 7, b: 8, e: 27, E: 27, f: 12, n: 10, r: 13, t: 9, v: 11 };

/** The variables in what `export -p` printed. Each shell quotes in its own way. */
export function parseExports(text: string): Environment {
  const plain = (word: string) => word.replace(PARTS, unquote);
  const entries = [...text.matchAll(ENTRY)].map(([, name, word, list = '']) => [
    name,
    word === undefined ? (list.match(WORDS) ?? []).map(plain).join(':') : plain(word),
  ]);
  return Object.fromEntries(entries);
}

function unquote(part: string): string {
  if (part.startsWith("'")) return part.slice(1, -1);
  if (part.startsWith('"')) return part.slice(1, -1).replace(/\\([$`"\\])/g, '$1');
  if (part.startsWith('\\')) return part.slice(1);
  if (!part.startsWith("$'")) return part;
  const bytes = Buffer.from(part.slice(2, -1))
    .toString('latin1')
    .replace(ESCAPES, (escaped) => String.fromCharCode(byteOf(escaped)));
  return Buffer.from(bytes, 'latin1').toString();
}

function byteOf(text: string): number {
  if (text.length === 1) return text.charCodeAt(0);
  if (text.startsWith('\\M-')) return byteOf(text.slice(3)) | 0x80;
  if (text.startsWith('\\C-')) return byteOf(text.slice(3)) ^ 0x40;
  return /^\\[0-7]/.test(text) ? Number.parseInt(text.slice(1), 8) : (LETTERS[text.charAt(1)] ?? text.charCodeAt(1));
}
