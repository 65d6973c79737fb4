import fs from 'node:fs';
import { connect } from '../base/database.ts';
import { damagedDatabase } from '../base/database-errors.ts';
import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';

const BUSY_MS = 10_000;

/** Runs and tasks cannot be made again, so unlike the log these databases are never replaced unasked. */
export function check(host: Host): Finding[] {
  for (const file of [dataPath(host, 'runs/runs.db'), dataPath(host, 'queue/queue.db')].filter(fs.existsSync)) {
    const db = connect(file, BUSY_MS);
    try {
      const { quick_check: report } = db.prepare('PRAGMA quick_check(1)').get() as { quick_check: string };
      if (report !== 'ok') throw damagedDatabase(file, report.replace(/^.*\n/, ''));
    } finally {
      db.close();
    }
  }
  return [];
}
