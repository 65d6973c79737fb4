import fs from 'node:fs';
import { entryAt, readText, writeAtomic } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { type Original, readOriginals, writeOriginals } from './backup.ts';
import { withHooksOf } from './hooks.ts';
import { rootsOf } from './places.ts';
import type { Move } from './step.ts';

export interface Restored {
  files: number;
  /** Settings files that have ECC's hooks again. */
  hooks: string[];
  /** Files whose place is taken, or whose copy is gone. */
  blocked: string[];
}

/** Puts back what was retired in this project and the home folder. Nothing that is there now is replaced. */
export function restore(move: Move): Restored {
  const roots = rootsOf(move).map(([, root]) => root);
  const restored: Restored = { files: 0, hooks: [], blocked: [] };
  const all = readOriginals(move.host);
  const done = new Set<Original>();
  // The latest first, and files before the hooks that run them.
  const own = all.filter(({ root }) => roots.includes(root)).reverse();
  for (const original of [...own.filter(({ left }) => !left), ...own.filter(({ left }) => left)]) {
    const { file, copy, left } = original;
    const content = fs.existsSync(copy) ? contentFor(original) : undefined;
    if (content === undefined) {
      restored.blocked.push(file);
      continue;
    }
    if (!move.dryRun) writeAtomic(file, content, { mode: entryAt(file) ? undefined : fs.statSync(copy).mode });
    if (left) restored.hooks.push(file);
    else restored.files++;
    done.add(original);
  }
  if (!move.dryRun && done.size > 0) {
    const open = all.filter((original) => !done.has(original));
    writeOriginals(move.host, open);
    for (const { copy, left } of done) if (!left) fs.rmSync(copy);
  }
  return restored;
}

function contentFor({ file, copy, left }: Original): Uint8Array | string | undefined {
  const original = fs.readFileSync(copy);
  if (!entryAt(file)) return original;
  const present = fs.readFileSync(file);
  if (!left) return present.equals(original) ? original : undefined;
  return sha256(present) === left ? original : withHooksOf(readText(copy) ?? '', present.toString(), file);
}
