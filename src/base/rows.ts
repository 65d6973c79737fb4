import { TackError } from './errors.ts';
import type { Shape } from './shape.ts';

/** The record in a database's JSON column, or `undefined` if it is damaged. */
export function parseAs<T>(json: string, fits: Shape<T>): T | undefined {
  try {
    const record: unknown = JSON.parse(json);
    if (fits(record)) return record;
    // A figure that a harness left unknown may have been stored as null.
    const withoutNulls: unknown = JSON.parse(json, (_, value) => value ?? undefined);
    return fits(withoutNulls) ? withoutNulls : undefined;
  } catch {
    return undefined;
  }
}

/** For a record that must not be passed over. */
export function parseRow<T>(json: string, fits: Shape<T>, database: string, where: string): T {
  const record = parseAs(json, fits);
  if (record !== undefined) return record;
  throw new TackError(`A record in ${database} is damaged: ${where}.`, {
    hint: 'Correct that row or, unless it is in PostgreSQL, run `tack daemon repair` to set it aside.',
  });
}
