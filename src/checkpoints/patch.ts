import type { Change } from './model.ts';
import { treeOf } from './objects.ts';
import { redactPatch } from './redact-patch.ts';
import { type Store, splitZ } from './store.ts';

export interface FileDiff {
  path: string;
  status: 'added' | 'deleted' | 'modified';
  /** Missing for a binary file. */
  lines?: { added: number; removed: number };
  by: 'agent' | 'other' | 'both';
}

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** The trees before and after the changes. They are made as folders of one, since starting git is what takes time. */
async function treesOf(store: Store, changes: readonly Change[]): Promise<string[]> {
  const sides = (['before', 'after'] as const).map((folder) => ({
    folder,
    entries: changes.flatMap((change) =>
      change[folder] ? [[`${folder}/${change.path}`, change[folder]] as const] : [],
    ),
  }));
  const whole = await treeOf(
    store,
    sides.flatMap(({ entries }) => entries),
  );
  return sides.map(({ folder, entries }) => (entries.length > 0 ? `${whole}:${folder}` : EMPTY_TREE));
}

/** An empty entry parts the counts from the patch. */
function atFirstGap(output: string): [counts: string, patch: string] {
  const gap = output.indexOf('\0\0') + 1;
  return [output.slice(0, gap), output.slice(gap + 1)];
}

/** The changes as a list and as a unified diff. Agents run `tack diff` too, so the diff shows no secret. */
export async function describeChanges(store: Store, changes: readonly Change[], withPatch: boolean) {
  if (changes.length === 0) return { files: [], patch: '' };
  const trees = await treesOf(store, changes);
  const count = (...more: string[]) => store.git(['diff-tree', '-r', '-z', '--numstat', ...more, ...trees]);
  const mayRename = changes.some(({ before }) => !before) && changes.some(({ after }) => !after);
  // One start of git gives both, unless the counts and the patch are to differ.
  const [counts, diff] =
    withPatch && !mayRename
      ? atFirstGap(await count('-p'))
      : await Promise.all([count(), withPatch ? store.git(['diff-tree', '-r', '-p', '--find-renames', ...trees]) : '']);
  const lines = new Map<string, FileDiff['lines']>();
  for (const entry of splitZ(counts)) {
    const [added, removed, ...name] = entry.split('\t');
    lines.set(name.join('\t'), added === '-' ? undefined : { added: Number(added), removed: Number(removed) });
  }
  const files = changes.map(
    ({ path, before, after, by }): FileDiff => ({
      path,
      status: before && after ? 'modified' : after ? 'added' : 'deleted',
      lines: lines.has(path) ? lines.get(path) : { added: 0, removed: 0 },
      by: by ?? 'agent',
    }),
  );
  return { files, patch: redactPatch(diff) };
}
