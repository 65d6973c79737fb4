import path from 'node:path';
import { numberAt, textAt } from '../harness/dialect-tools.ts';
import { withSessions } from '../memory/sessions/records.ts';
import { type ImportedSpend, readImportedSpend, writeImportedSpend } from '../runs/imported-spend.ts';
import { recordsIn } from './json-lines.ts';
import { dataHomes } from './places.ts';
import { type Move, nothingYet, type Outcome } from './step.ts';

/** Puts what ECC reckoned for each conversation into `tack cost`. Call it once the summaries are in. */
export function moveCosts({ host, dryRun }: Move): Outcome {
  const outcome = nothingYet();
  // Each row is the total so far, so a conversation's last one counts.
  const latest = new Map<string, Omit<ImportedSpend, 'project'>>();
  for (const root of dataHomes(host)) {
    for (const row of recordsIn(path.join(root, 'metrics/costs.jsonl'))) {
      const amount = (key: string) => Math.max(0, numberAt(row, key) ?? 0);
      const spend = {
        input: amount('input_tokens') + amount('cache_write_tokens'),
        cached: amount('cache_read_tokens'),
        output: amount('output_tokens'),
        costUsd: amount('estimated_cost_usd'),
      };
      const [session, at] = [textAt(row, 'session_id'), Date.parse(String(row.timestamp))];
      if (!session || Number.isNaN(at) || spend.input + spend.output + spend.costUsd === 0) continue;
      const harness = root.endsWith(path.join('.cursor', 'ecc')) ? 'cursor' : 'claude';
      latest.set(session, { session, at, harness, model: textAt(row, 'model') || 'unknown', spend });
    }
  }
  if (latest.size === 0) return outcome;
  // A summary's id begins with the end of the conversation's.
  const summaries = withSessions(host, 'read', (records) => records.list(undefined));
  const projects = new Map(
    summaries.map(({ id, harness, project }) => [harness === 'ecc' ? id.slice(0, 8) : id, project]),
  );
  const stored = new Map(readImportedSpend(host).map((entry) => [entry.session, entry]));
  for (const [session, entry] of latest) {
    outcome[stored.get(session)?.at === entry.at ? 'unchanged' : 'added']++;
    stored.set(session, { ...entry, project: projects.get(session) ?? projects.get(session.slice(-8)) ?? 'unknown' });
  }
  if (!dryRun) writeImportedSpend(host, [...stored.values()]);
  return outcome;
}
