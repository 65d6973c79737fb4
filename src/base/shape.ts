import { isRecord } from './schema.ts';

// Checks for the JSON that we stored ourselves. Hooks and every command read some, and loading zod would slow them all.

/** `exactly` makes the compiler refuse a check that is narrower than its type, which would take good records for damaged. */
export type Shape<T> = ((value: unknown) => value is T) & { exactly?: (value: T) => T };

export const string: Shape<string> = (value) => typeof value === 'string';
export const number: Shape<number> = (value) => typeof value === 'number';
export const boolean: Shape<boolean> = (value) => typeof value === 'boolean';
export const anything: Shape<unknown> = (_): _ is unknown => true;

/** One of a set of words that is only shown or compared, so that an unknown one does no harm. */
export const word = <T extends string>() => string as unknown as Shape<T>;

export function oneOf<const T>(...choices: readonly T[]): Shape<T> {
  return (value): value is T => choices.includes(value as T);
}

export function either<T extends unknown[]>(...shapes: { [I in keyof T]: Shape<T[I]> }): Shape<T[number]> {
  return (value): value is T[number] => shapes.some((fits) => fits(value));
}

export function optional<T>(fits: Shape<T>): Shape<T | undefined> {
  return (value): value is T | undefined => value === undefined || fits(value);
}

export function list<T>(fits: Shape<T>): Shape<T[]> {
  return (value): value is T[] => Array.isArray(value) && value.every(fits);
}

export function tuple<T extends unknown[]>(...shapes: { [I in keyof T]: Shape<T[I]> }): Shape<T> {
  return (value): value is T => Array.isArray(value) && shapes.every((fits, i) => fits(value[i]));
}

/** Any keys, each with such a value. */
export function table<T>(fits: Shape<T>): Shape<Record<string, T>> {
  return (value): value is Record<string, T> => isRecord(value) && Object.values(value).every(fits);
}

/** Keys beyond these pass, so a later release may add some. */
export function record<T>(fields: { [K in keyof Required<T>]: Shape<T[K]> }): Shape<T> {
  return (value): value is T => {
    if (!isRecord(value)) return false;
    for (const key in fields) if (!fields[key](value[key])) return false;
    return true;
  };
}

export const strings = list(string);
export const optionalString = optional(string);
export const optionalNumber = optional(number);
export const optionalBoolean = optional(boolean);
