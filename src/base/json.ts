import { createRequire } from 'node:module';
import type * as Jsonc from 'jsonc-morph';
import { errorMessage, TackError } from './errors.ts';
import { readText } from './files.ts';
import { isRecord } from './schema.ts';
import { syntaxHint } from './words.ts';

/** Loaded on first use: starting its WebAssembly takes about as long as starting Node, and most files are plain JSON. */
export const jsonc = () => createRequire(import.meta.filename)('jsonc-morph') as typeof Jsonc;

/** `undefined` unless the text is plain JSON. */
export function parsePlainJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const WITH_COMMENTS: Jsonc.ParseOptions = { allowComments: true, allowTrailingCommas: true };

/** JSON as people write it, with comments and trailing commas unless `options` says otherwise. Blank text is `null`. */
export function parseJson(text: string, file: string, options = WITH_COMMENTS): unknown {
  try {
    return text.trim() === '' ? null : (parsePlainJson(text) ?? jsonc().parseToValueStrict(text, options));
  } catch (cause) {
    const [, reason, line] = /^(?:Parse error: )?(.*) on line (\d+)/s.exec(errorMessage(cause)) ?? [];
    throw new TackError(`${file}:${line ?? 1}: not valid JSON: ${reason ?? errorMessage(cause)}`, {
      hint: syntaxHint(text, Number(line ?? 1)),
      cause,
    });
  }
}

/** For a file that is only consulted: one that is missing or broken says nothing. */
export function peekJson(file: string): unknown {
  try {
    const text = readText(file);
    return text === undefined ? undefined : parseJson(text, file);
  } catch {
    return undefined;
  }
}

export function valueAt(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce(
    (parent, key) => (isRecord(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}

/** The same text for equal values, whatever their key order. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) => {
    if (typeof inner === 'bigint') return String(inner);
    return isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  });
}
