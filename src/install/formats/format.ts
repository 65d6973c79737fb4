import { TackError } from '../../base/errors.ts';
import { valueAt } from '../../base/json.ts';
import { isRecord } from '../../base/schema.ts';
import type { Setting } from '../../harness/layout.ts';
import { MAY_LEAVE } from '../../hooks/launcher-script.ts';

export type Spot = Pick<Setting, 'at' | 'marker' | 'sharedList'>;

/**
 * Edits one kind of file, changing no byte outside the spot. `file` is for messages: text that cannot be parsed, or
 * has another shape where the spot should be, is an error that names it.
 */
export interface Format {
  read(text: string, spot: Spot, file: string): unknown;
  write(text: string, spot: Spot, value: unknown, file: string): string;
  /** Containers that this empties go too, unless `original`, the text before any edit of ours, had them. */
  remove(text: string, spot: Spot, file: string, original: string): string;
  isEmpty(text: string): boolean;
}

/** The value at the spot, once everything on the way to it is known to have the right shape. */
export function checkShape(root: unknown, { at, marker }: Spot, file: string): unknown {
  for (let depth = 0; depth < at.length + Number(marker !== undefined); depth++) {
    const value = valueAt(root, at.slice(0, depth));
    const wantsList = depth === at.length;
    if (value === undefined || value === null || (wantsList ? Array.isArray(value) : isRecord(value))) continue;
    const name = depth === 0 ? 'the top level' : `"${at.slice(0, depth).join('.')}"`;
    throw new TackError(`${file}: ${name} is not ${wantsList ? 'a list' : 'an object'}`, {
      hint: 'Correct it and try again.',
    });
  }
  return valueAt(root, at) ?? undefined;
}

export function lineEnding(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Adds lines after a blank one. A file without a final newline stays without, so that removal is exact. */
export function appendParagraph(text: string, lines: string[]): string {
  const eol = lineEnding(text);
  if (text === '') return lines.join(eol) + eol;
  return text.endsWith('\n') ? text + eol + lines.join(eol) + eol : text + eol + eol + lines.join(eol);
}

/** Cuts whole lines, and the blank line that `appendParagraph` put before them. */
export function cutParagraph(text: string, start: number, end: number): string {
  const before = text.slice(0, start).replace(/(\n)\r?\n$/, '$1');
  const after = text.slice(end);
  if (after === '') return text.endsWith('\n') ? before : before.replace(/\r?\n$/, '');
  if (before === '') return after.replace(/^\r?\n/, '');
  return /^\r?\n/.test(after) ? before + after : text.slice(0, start) + after;
}

export function mentions(value: unknown, marker: string): boolean {
  // One hook command of ours ends in another, and is an entry of its own.
  if (typeof value === 'string') return value.includes(marker) && !value.includes(MAY_LEAVE + marker);
  return typeof value === 'object' && value !== null && Object.values(value).some((inner) => mentions(inner, marker));
}
