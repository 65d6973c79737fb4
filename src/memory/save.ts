import fs from 'node:fs';
import path from 'node:path';
import { writeAtomic, writePrivate } from '../base/files.ts';
import { removeLeftovers } from '../base/leftovers.ts';
import { type Draft, readDraft } from './draft.ts';
import { likeness, NEAR_DUPLICATE, sketchOf } from './likeness.ts';
import { EVERY_HARNESS, type Memory, type MemoryScope, newIdentity } from './memory.ts';
import { folderOf, formatMemory } from './memory-file.ts';
import { recordOwner } from './moved.ts';
import { type Author, checkMayWrite } from './permission.ts';
import type { MemoryStore } from './store.ts';
import { checkTeamPath, vaultOf } from './vaults.ts';

export interface Saved {
  memory: Memory;
  /** Active memories that say nearly the same. They never stop a save. */
  similar: Memory[];
  warnings: string[];
}

/** Writes a new memory. When this returns, its file is on the disk. */
export function saveMemory(store: MemoryStore, draft: Draft, author: Author, { dryRun = false } = {}): Saved {
  const memory = composeMemory(store, draft, author);
  const similar = findSimilar(store, memory);
  if (!dryRun) {
    writeMemoryFile(store, memory, formatMemory(memory));
    store.changed(memory.path);
  }
  return { memory, similar, warnings: scopeWarnings(store, memory.scope) };
}

/** Checks a draft and gives it an id and a place, without writing it. */
export function composeMemory(store: MemoryStore, draft: Draft, author: Author): Memory {
  const { kind = 'note', scope = 'project', tags = [], links = [], targetHarnesses = [], ...text } = readDraft(draft);
  checkMayWrite(store, author, scope);
  const { id, createdAt } = newIdentity(store.host.now());
  return {
    id,
    ...text,
    kind,
    scope,
    status: 'active',
    sourceHarness: author.harness,
    targetHarnesses: targetHarnesses.length > 0 ? targetHarnesses : [EVERY_HARNESS],
    tags,
    links,
    createdAt,
    updatedAt: createdAt,
    path: placeOf(store, { id, kind, scope }),
  };
}

export function placeOf(store: MemoryStore, { id, kind, scope }: Pick<Memory, 'id' | 'kind' | 'scope'>): string {
  return path.join(vaultOf(store.host, store.project, scope).folder, folderOf(kind), `${id}.md`);
}

export function writeMemoryFile(store: MemoryStore, place: Pick<Memory, 'scope' | 'path'>, text: string): void {
  if (place.scope === 'team') {
    checkTeamPath(store.project, place.path);
    removeLeftovers(path.dirname(place.path));
  }
  const write = place.scope === 'team' || fs.existsSync(place.path) ? writeAtomic : writePrivate;
  write(place.path, text, { durable: true });
  if (place.scope === 'project') recordOwner(store.host, store.project);
}

export function scopeWarnings(store: MemoryStore, scope: MemoryScope): string[] {
  const { closed } = vaultOf(store.host, store.project, scope);
  return closed ? [closed] : [];
}

function findSimilar(store: MemoryStore, memory: Memory): Memory[] {
  try {
    return store.reading(() => {
      const votes = new Map<number, number>();
      for (const row of sketchOf(memory).flatMap(store.index.sketched)) votes.set(row, (votes.get(row) ?? 0) + 1);
      // The index also holds the team memory of other worktrees, and of projects that are no longer trusted.
      const isVisible = (row: number) => store.keys().includes(store.index.locate(row)?.vault ?? 0);
      return [...votes]
        .sort((a, b) => b[1] - a[1] || b[0] - a[0])
        .slice(0, 4)
        .flatMap(([row]) => (isVisible(row) && store.at(row)) || [])
        .filter((other) => other.status === 'active' && likeness(memory, other) >= NEAR_DUPLICATE);
    });
  } catch {
    // An index that is locked or out of space costs the notice, never the memory.
    return [];
  }
}
