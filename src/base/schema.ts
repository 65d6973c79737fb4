import type * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { TackError } from './errors.ts';

/** Checks outside input once, where it enters. `source` names it in the error, such as a file. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown, source: string, hint?: string): T {
  const result = schema.safeParse(value, { error: en().localeError });
  if (result.success) return result.data;
  const respelled = withChoicesRespelled(value, result.error.issues);
  if (respelled) return validate(schema, respelled, source, hint);
  const problems = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new TackError(`${source}: ${problems.join('; ')}`, { hint: hint ?? 'Correct it and try again.' });
}

/** The value with `Strict` as `strict`, where letter case is all that kept a word from being one of the choices. */
function withChoicesRespelled(value: unknown, issues: z.core.$ZodIssue[]): unknown {
  let copy: unknown;
  for (const issue of issues) {
    const key = issue.path.at(-1);
    if (issue.code !== 'invalid_value' || key === undefined) continue;
    const parentIn = (root: unknown) =>
      issue.path.slice(0, -1).reduce((parent, step) => Object(parent)[step], root) as Record<PropertyKey, unknown>;
    const given = parentIn(value)?.[key];
    const word = typeof given === 'string' && given.trim().toLowerCase();
    if (!word || word === given || !issue.values.includes(word)) continue;
    copy ??= structuredClone(value);
    parentIn(copy)[key] = word;
  }
  return copy;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
