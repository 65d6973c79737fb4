import path from 'node:path';
import type { Database } from '../base/database.ts';
import type { Salvageable } from '../base/database-salvage.ts';
import { listFolder, realTarget } from '../base/files.ts';
import { findRepository } from '../base/git.ts';
import type { Host } from '../base/host.ts';
import { dataPath, displayPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { count } from '../base/words.ts';
import { databaseFile, openRuns } from './database.ts';
import { isEvent, isRequest, isSpec, isStoredRun } from './shapes.ts';

const foldersIn = (folder: string) =>
  listFolder(folder).flatMap((entry) => (entry.isDirectory() ? path.join(folder, entry.name) : []));

function mendRuns(host: Host, db: Database): string[] {
  // Without this row a worktree counts as half made, and a resume or a prune would throw its files away.
  db.exec(`INSERT OR IGNORE INTO scaffolding SELECT data ->> '$.worktree.path', '{}' FROM runs
    WHERE data ->> '$.worktree.path' NOT NULL AND data ->> '$.worktree.removed' ISNULL AND data ->> 'startedAt' NOT NULL`);
  const runs = db.prepare(`SELECT data ->> '$.worktree.path' AS folder FROM runs`).all() as { folder: string | null }[];
  const known = new Set(runs.map(({ folder }) => folder));
  const orphans = foldersIn(realTarget(dataPath(host, 'worktrees')))
    .flatMap(foldersIn)
    .filter((folder) => !known.has(folder) && findRepository(folder)?.root === folder);
  return [
    `Saved ${count(runs.length, 'run')}.`,
    ...orphans.map((folder) => `The run that worked in ${displayPath(host, folder)} is lost. Its work is still there.`),
  ];
}

export const runsDatabase = (host: Host): Salvageable => ({
  file: databaseFile(host),
  records: {
    runs: { data: isStoredRun },
    specs: { spec: isSpec },
    scaffolding: { files: is.table(is.string) },
    events: { data: isEvent },
    requests: { data: isRequest },
  },
  create: (file) => openRuns(file).close(),
  mend(file) {
    const db = openRuns(file);
    try {
      return mendRuns(host, db);
    } finally {
      db.close();
    }
  },
});
