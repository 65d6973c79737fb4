import { count } from '../base/words.ts';
import type { Status, Tone } from './view.ts';

// Controls, and characters that are invisible or reorder text. Joiners stay: emoji and several scripts need them.
const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches colour codes
const COLOUR = /\x1b\[[\d;]*m/g;
const FOLD = { lines: 4, chars: 600 };

/** Text in which nothing is hidden and nothing can drive a terminal. */
export function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSEEN, (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`);
}

export const oneLine = (text: string) => text.slice(0, 400).trim().replace(/\s+/g, ' ');

/** What a program printed: its start and end, unless `whole`. */
export function folded(output: string, whole: boolean): string {
  const text = output.replace(COLOUR, '').trimEnd();
  if (whole) return text;
  const lines = text.split('\n');
  const head = lines.slice(0, FOLD.lines).join('\n').slice(0, FOLD.chars);
  const tail = lines.slice(-FOLD.lines).join('\n').slice(-FOLD.chars);
  const between = text.slice(head.length, text.length - tail.length).trim();
  const hidden = between.split('\n').length;
  if (hidden < 3 && between.length < FOLD.chars) return text;
  return `${head}\n… ${count(hidden, 'more line')} (e expands)\n${tail}`;
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 100) return `${seconds}s`;
  if (seconds < 100 * 60) return `${Math.round(seconds / 60)}m`;
  return seconds < 48 * 3600 ? `${Math.round(seconds / 3600)}h` : `${Math.round(seconds / 86_400)}d`;
}

export const clock = (at: number) => new Date(at).toTimeString().slice(0, 8);

export function compact(amount: number | undefined): string {
  if (amount === undefined) return 'unknown';
  const [size, unit] = amount >= 999_500 ? [1e6, 'M'] : amount >= 1000 ? [1e3, 'k'] : [1, ''];
  return `${Number((amount / size).toPrecision(3))}${unit}`;
}

/** Whether every word of a search is in one of the texts. */
export function matches(search: string, ...texts: (string | undefined)[]): boolean {
  const all = texts.join('\n').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

export const given = <T>(...items: (T | false | 0 | '' | undefined)[]) => items.filter(Boolean) as T[];

const TONES: Record<string, Tone> = {
  ...{ starting: 'accent', running: 'accent', working: 'accent', succeeded: 'good', failed: 'bad', interrupted: 'bad' },
  ...{ waiting: 'warn', stalled: 'warn', paused: 'warn', pending: 'warn' },
  ...{ merged: 'good', conflict: 'bad', 'failed-checks': 'bad', blocked: 'warn' },
};

/** The state of a run, a conversation or a task. */
export const statusOf = (state: string): Status => ({ text: state, tone: TONES[state] ?? 'muted' });
