import { Option } from '@commander-js/extra-typings';
import { findProject } from '../../base/project.ts';
import type { Shelves } from '../../learn/shelf.ts';
import type { Terminal } from '../terminal.ts';
import { oneOf } from '../values.ts';

export const ID = 'its id, or the start of it';
const SCOPES = ['project', 'global'] as const;
/** `global` is ECC's word, and other commands say `user`. */
export const scopeOption = (description: string) =>
  new Option('--scope <scope>', description)
    .choices(SCOPES)
    .argParser((value) => oneOf(SCOPES)(value === 'user' ? 'global' : value));

/** Learning and hooks wait while `work` runs, so ask the user nothing inside it. */
export async function onShelves<T>({ host, dryRun }: Terminal, work: (shelves: Shelves) => T | Promise<T>): Promise<T> {
  const { withInstincts } = await import('../../learn/learn.ts');
  return withInstincts(host, findProject(host), work, dryRun);
}
