import { damagedDatabase } from '../base/database-errors.ts';
import { damageOf } from '../base/database-salvage.ts';
import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { keptDatabases } from './databases.ts';

/** Unlike the log, these databases are never replaced unasked. */
export function check(host: Host): Finding[] {
  for (const file of keptDatabases(host)) {
    const damage = damageOf(file);
    if (damage) throw damagedDatabase(file, damage);
  }
  return [];
}
