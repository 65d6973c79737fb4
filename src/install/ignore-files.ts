import fs from 'node:fs';
import path from 'node:path';
import type { Change, Planner } from './plan.ts';

const IGNORE_FILE = '.gitignore';

/** The ignore file that keeps one personal file out of git. */
export const ignoreFileFor = (personal: string) => ({
  file: path.join(path.dirname(personal), IGNORE_FILE),
  content: `/${path.basename(personal)}\n`,
});

function fileHiddenBy({ file, before, after }: Change): string | undefined {
  if (!file.endsWith(path.sep + IGNORE_FILE) || (before && after)) return undefined;
  const [, name] = /^\/(.+)\r?\n$/.exec(String(before ?? after)) ?? [];
  return name && path.join(path.dirname(file), name);
}

/**
 * Without our ignore file, the next `git add -A` would commit the personal one. So it becomes the user's while that file
 * stays, unless the file was there without it before us. It leaves the lock, which must be the same in every clone.
 */
export function keepPersonalFilesIgnored(planner: Planner): void {
  const { plan } = planner;
  const { ledger } = plan;
  const wereUnignored = new Set(ledger.wereUnignored);
  for (const change of plan.changes) {
    const hidden = fileHiddenBy(change);
    if (!hidden) continue;
    const isThere = fs.existsSync(hidden);
    if (change.after) {
      if (ledger.owned.files.some(({ file }) => file === change.file)) continue;
      if (isThere) wereUnignored.add(hidden);
      else wereUnignored.delete(hidden);
    } else if (
      isThere &&
      !wereUnignored.has(hidden) &&
      !plan.changes.some((one) => one.file === hidden && !one.after)
    ) {
      plan.changes = plan.changes.filter((other) => other !== change);
      planner.note('info', `${planner.shown(change.file)} stays, to keep your ${planner.shown(hidden)} out of git.`);
    }
  }
  ledger.wereUnignored = wereUnignored.size > 0 ? [...wereUnignored] : undefined;
}
