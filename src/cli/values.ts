import { UsageError } from '../base/errors.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../base/time.ts';
import { splitList } from '../base/words.ts';

// Parsers for flags and arguments, so that a count, a time or a sum is written the same way for every command.

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
const MULTIPLES: Record<string, number> = { '': 1, k: 1000, m: 1_000_000 };

function refuse(value: string, what: string, examples?: string): never {
  throw new UsageError(`"${value}" is not ${what}.`, { hint: examples && `Write it like ${examples}.` });
}

/** In milliseconds. A bare number is refused, since `--older-than 7` could mean seconds or days. */
export function duration(value: string): number {
  const text = value.toLowerCase().replaceAll(' ', '');
  if (text === '0') return 0;
  if (!/^(?:\d+(?:\.\d+)?(?:ms|[smhdw]))+$/.test(text)) refuse(value, 'a length of time', '90s, 30m, 1h30m or 7d');
  const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
  return Math.round(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0));
}

/** What `duration` would read as these milliseconds. */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).findLast(([name, each]) => name !== 'w' && ms % each === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

/** A local date, or a length of time back from now. */
export function startOf(value: string, now: number): number {
  if (!/^\d{4}-/.test(value)) return now - duration(value);
  const date = new Date(`${value}T00:00`);
  return date.getDate() === Number(value.slice(8)) ? date.getTime() : refuse(value, 'a date', '2027-01-31');
}

/** A count that may be large: 20, 500k, 1.5m or 100,000. */
export function amount(value: string): number {
  const [, digits, multiple = ''] =
    /^(\d+(?:\.\d+)?)([km]?)$/.exec(value.toLowerCase().replace(/_|,(?=\d{3})/g, '')) ?? [];
  return digits ? Math.round(Number(digits) * (MULTIPLES[multiple] ?? 1)) : refuse(value, 'a count', '20, 500k or 2m');
}

export function dollars(value: string): number {
  return /^\$?\d*\.?\d+$/.test(value) ? Number(value.replace('$', '')) : refuse(value, 'a sum of dollars', '5 or 0.50');
}

export function fraction(value: string): number {
  return /^\d*\.?\d+$/.test(value) && Number(value) <= 1 ? Number(value) : refuse(value, 'a number from 0 to 1');
}

export const whole = (least: number, most: number) => (value: string) =>
  /^-?\d+$/.test(value) && Number(value) >= least && Number(value) <= most
    ? Number(value)
    : refuse(value, `a whole number from ${least} to ${most}`);

export const limit = whole(1, 1_000_000);
export const port = whole(0, 65_535);

export const aboveZero = (read: (value: string) => number) => (value: string) =>
  read(value) || refuse(value, 'above zero');

/** `choices` is for shell completion. */
export function oneOf<Word extends string>(choices: readonly Word[]) {
  const read = (value: string): Word =>
    choices.find((choice) => choice === value.toLowerCase()) ?? refuse(value, `one of ${choices.join(', ')}`);
  return Object.assign(read, { choices });
}

/** For `--flag a,b --flag c`. */
export function listOf<T>(read: ((value: string) => T) & { choices?: readonly string[] }) {
  const readAll = (value: string, earlier: T[] | undefined): T[] => [
    ...new Set([...(earlier ?? []), ...splitList(value).map(read)]),
  ];
  return Object.assign(readAll, { choices: read.choices });
}

export const someOf = <Word extends string>(choices: readonly Word[]) => listOf(oneOf(choices));

/** For a flag that may be repeated, and whose value may hold a comma. */
export const repeated = (value: string, earlier: string[] | undefined) => [...(earlier ?? []), value];
