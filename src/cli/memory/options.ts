import fs from 'node:fs';
import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import { UsageError } from '../../base/errors.ts';
import { decodeStrictly } from '../../base/files.ts';
import { resolvePath } from '../../base/paths.ts';
import { SCOPES } from '../../memory/memory.ts';
import type { Author } from '../../memory/permission.ts';
import type { MemoryStore, StoreOptions } from '../../memory/store.ts';
import type { Terminal } from '../terminal.ts';

export const scopeOption = (description: string) => new Option('--scope <scope>', description).choices(SCOPES);

export function harnessName(value: string): string {
  if (/^[a-z0-9][a-z0-9._-]{0,63}$/i.test(value)) return value.toLowerCase();
  throw new InvalidArgumentError('Give a harness name such as codex.');
}

/** The text given in one of three ways, if it was. */
export async function bodyOf(terminal: Terminal, options: { body?: string; bodyFile?: string; stdin?: boolean }) {
  const { body, bodyFile, stdin } = options;
  if ([body, bodyFile, stdin].filter((way) => way !== undefined).length > 1) {
    throw new UsageError('The text was given more than once.', { hint: 'Use one of --body, --body-file and --stdin.' });
  }
  if (bodyFile !== undefined) return decodeStrictly(fs.readFileSync(resolvePath(terminal.host, bodyFile)), bodyFile);
  return stdin ? decodeStrictly(Buffer.concat(await process.stdin.toArray()), 'Standard input') : body;
}

export function authorOf(terminal: Terminal, harness?: string): Author {
  return { harness: harness ?? (terminal.underAgent ? 'agent' : 'user'), isAgent: terminal.underAgent };
}

export async function inStore<T>(
  terminal: Terminal,
  work: (store: MemoryStore) => T | Promise<T>,
  options?: StoreOptions,
): Promise<T> {
  return (await import('../../memory/store.ts')).withStore(terminal.host, work, options);
}
