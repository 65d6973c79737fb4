import type { Finding } from '../safety/guard/types.ts';
import { checkConfig } from './config-check.ts';
import type { Inspection } from './inspection.ts';
import { checkSecrets } from './secrets/check.ts';
import { checkSelf } from './self-check.ts';

async function destruction(inspection: Inspection, aboutHooks: boolean): Promise<Finding[]> {
  if (inspection.call.kind !== 'shell') return [];
  inspection.destruction ??= import('../safety/guard/judge.ts').then(({ judgeShell }) =>
    judgeShell(inspection.analysis, inspection),
  );
  return (await inspection.destruction).filter(({ rule }) => rule.startsWith('hooks.') === aboutHooks);
}

/** What each guard looks for, by the id of its hook. */
const CHECKS = {
  'shell-guard': (inspection: Inspection) => destruction(inspection, false),
  'git-hook-guard': (inspection: Inspection) => destruction(inspection, true),
  'secret-guard': checkSecrets,
  'config-guard': checkConfig,
  'self-guard': checkSelf,
};

export type GuardId = keyof typeof CHECKS;

export const GUARD_IDS = Object.keys(CHECKS) as GuardId[];

export async function findingsOf(guard: GuardId, inspection: Inspection): Promise<Finding[]> {
  const findings = await CHECKS[guard](inspection);
  return findings.filter(
    ({ rule }) => !inspection.settings.off.some((off) => rule === off || rule.startsWith(`${off}.`)),
  );
}
