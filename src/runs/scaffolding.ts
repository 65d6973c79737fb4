import fs from 'node:fs';
import path from 'node:path';
import { entryAt } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { parseRow } from '../base/rows.ts';
import * as is from '../base/shape.ts';
import { DATABASE, execute, select } from './database.ts';
import { gitIn } from './git.ts';

/** What we put into a worktree for the agent, by path, with a hash of each. It is not the agent's work. */
type Scaffolding = Record<string, string>;

function fingerprint(file: string): string {
  const entry = entryAt(file);
  if (entry?.isSymbolicLink()) return `-> ${fs.readlinkSync(file)}`;
  return entry?.isFile() ? shortHash(fs.readFileSync(file)) : '';
}

/** `undefined` until the worktree has been furnished. */
export function readScaffolding(host: Host, folder: string): Scaffolding | undefined {
  const [row] = select<{ files: string }>(host, 'SELECT files FROM scaffolding WHERE worktree = ?', folder);
  return row && parseRow(row.files, is.table(is.string), DATABASE, `scaffolding where worktree = '${folder}'`);
}

/** The scaffolding that the agent has not changed. */
export const intactScaffolding = (host: Host, folder: string) =>
  Object.entries(readScaffolding(host, folder) ?? {})
    .filter(([name, hash]) => fingerprint(path.join(folder, name)) === hash)
    .map(([name]) => name);

export function recordScaffolding(host: Host, folder: string, names: Iterable<string>): void {
  const files = Object.fromEntries([...names].map((name) => [name, fingerprint(path.join(folder, name))]));
  execute(host, 'INSERT OR REPLACE INTO scaffolding VALUES (?, ?)', folder, JSON.stringify(files));
}

/** Files that differ from the index or are new, without the ignored. */
export const dirtyFiles = (host: Host, folder: string) =>
  gitIn(host, folder).list(['ls-files', '-z', '--modified', '--others', '--exclude-standard']);

export function forgetScaffolding(host: Host, folder: string): void {
  execute(host, 'DELETE FROM scaffolding WHERE worktree = ?', folder);
}
