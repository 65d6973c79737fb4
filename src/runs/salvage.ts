import type { Database } from '../base/database.ts';
import type { Salvageable } from '../base/database-salvage.ts';
import type { Host } from '../base/host.ts';
import * as is from '../base/shape.ts';
import { count } from '../base/words.ts';
import { databaseFile, openRuns } from './database.ts';
import { isEvent, isRequest, isSpec, isStoredRun } from './shapes.ts';

function mendRuns(db: Database): string[] {
  // Without this row a worktree counts as half made, and a resume or a prune would throw its files away.
  db.exec(`INSERT OR IGNORE INTO scaffolding SELECT data ->> '$.worktree.path', '{}' FROM runs
    WHERE data ->> '$.worktree.path' NOT NULL AND data ->> '$.worktree.removed' ISNULL AND data ->> 'startedAt' NOT NULL`);
  const { runs } = db.prepare('SELECT count(*) AS runs FROM runs').get() as { runs: number };
  return [`Saved ${count(runs, 'run')}.`];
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
      return mendRuns(db);
    } finally {
      db.close();
    }
  },
});
