import { damagedDatabase } from '../base/database-errors.ts';
import { damageOf } from '../base/database-salvage.ts';
import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';

/** Runs and tasks cannot be made again, so unlike the log these databases are never replaced unasked. */
export function check(host: Host): Finding[] {
  for (const file of [dataPath(host, 'runs/runs.db'), dataPath(host, 'queue/queue.db')]) {
    const damage = damageOf(file);
    if (damage) throw damagedDatabase(file, damage);
  }
  return [];
}
