import { columns, forTerminal } from '../base/words.ts';

// Styles travel as Unicode noncharacters and become escapes only in `render`, after every real control character is
// gone. So text from files, packs or agents can be put into any line without being able to drive the terminal.
const CODES = [0, 1, 2, 31, 32, 33, 36];
const FIRST_MARK = 0xfdd0;
const MARKS = /[\ufdd0-\ufdd6]/g;

const mark = (code: number) => String.fromCharCode(FIRST_MARK + CODES.indexOf(code));
const styled = (code: number) => (text: string) => `${mark(code)}${text}${mark(0)}`;

export const bold = styled(1);
export const dim = styled(2);
export const red = styled(31);
export const green = styled(32);
export const yellow = styled(33);
export const cyan = styled(36);

export function render(text: string, colour: boolean): string {
  const safe = forTerminal(text);
  return colour
    ? safe.replace(MARKS, (found) => `\x1b[${CODES[found.charCodeAt(0) - FIRST_MARK]}m`)
    : safe.replace(MARKS, '');
}

const NOT_ASCII = /[\u0080-\uffff]/;
const width = (text: string) => (NOT_ASCII.test(text) ? columns(text.replace(MARKS, '')) : text.length);

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widest: number[] = [];
  const measure = (cell: string, i: number) => {
    const own = width(cell);
    widest[i] = Math.max(widest[i] ?? 0, own);
    return own;
  };
  const widths = rows.map((row) => row.map(measure));
  const padded = (row: readonly string[], own: number[] = []) =>
    row.map((cell, i) => cell + ' '.repeat((widest[i] ?? 0) - (own[i] ?? 0)));
  return rows.map((row, i) => (indent + padded(row, widths[i]).join('  ')).trimEnd()).join('\n');
}
