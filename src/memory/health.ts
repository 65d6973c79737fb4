import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { displayPath } from '../base/paths.ts';
import { ago } from '../base/time.ts';
import { count } from '../base/words.ts';
import { examineMemory } from './doctor.ts';
import { withStore } from './store.ts';

export async function check(host: Host): Promise<Finding[]> {
  const { vaults, findings, lastSummaryAt } = await withStore(host, (store) => examineMemory(store));
  const total = vaults.reduce((sum, { memories }) => sum + memories, 0);
  const lastSaved = vaults
    .flatMap(({ lastSavedAt }) => lastSavedAt ?? [])
    .sort()
    .at(-1);
  const since = (time: string) => ago(host.now() - Date.parse(time));
  const memories = `${count(total, 'memory', 'memories')}${lastSaved ? `, last saved ${since(lastSaved)}` : ''}`;
  const summaries = lastSummaryAt
    ? `a conversation summary last saved ${since(lastSummaryAt)}`
    : 'no conversation summary yet';
  const faults = findings.filter(({ level }) => level === 'error');
  return [
    { status: 'ok', subject: 'memory', message: `${memories}; ${summaries}` },
    ...faults.slice(0, 3).map(
      ({ path, message }): Finding => ({
        status: 'warning',
        subject: 'memory',
        message: `${displayPath(host, path)}: ${message}`,
        fix: 'See `tack memory doctor`.',
      }),
    ),
  ];
}
