import { TackError } from '../../base/errors.ts';
import type { Site } from '../../install/site.ts';
import { type Sources, staleLines } from '../../packs/sources.ts';
import { requireUnchangedFolders } from '../../setup/check-clone.ts';
import { planSetup } from '../../setup/plan.ts';
import { policyViolations } from '../../setup/policy-violations.ts';
import { carryOut } from '../install/carry-out.ts';
import { renewHarnessTrust } from '../install/setup-job.ts';
import { red } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { packsJob } from './job.ts';

function stale(lines: string[]): TackError {
  return new TackError(`The lock is stale: ${lines.join('; ')}.`, {
    hint: 'Nothing was changed. Run `tack sync` without --frozen, and commit tack.lock.',
  });
}

async function requireFresh(site: Site, sources: Sources, force: boolean | undefined): Promise<void> {
  const { plan } = await planSetup(site, { sources, force });
  const change = plan.changes.find(({ file }) => file === site.lockFile);
  if (!change) return;
  const [was, is] = [change.before, change.after].map((bytes) => new Set(String(bytes ?? '').split(/\r?\n/))) as [
    Set<string>,
    Set<string>,
  ];
  const differing = [...was, ...is].filter((line) => was.has(line) !== is.has(line));
  const files = [...new Set(differing.flatMap((line) => /^"(.+?)" = /.exec(line)?.[1] ?? []))].slice(0, 5);
  if (!change.before) throw stale(['there is no tack.lock']);
  throw stale([
    `it does not match what tack.toml and .tack/ now generate${files.length > 0 ? ` (${files.join(', ')})` : ''}`,
  ]);
}

export async function syncSite(
  terminal: Terminal,
  site: Site,
  { frozen, force }: { frozen?: boolean; force?: boolean },
) {
  const lines = frozen ? staleLines(site) : [];
  if (lines.length > 0) throw stale(lines);
  const job = packsJob(terminal, site, {
    options: { force },
    async beforePlan(sources) {
      requireUnchangedFolders(site, sources.packs);
      if (frozen) await requireFresh(site, sources, force);
    },
  });
  await carryOut(terminal, {
    ...job,
    async finish(done) {
      const violations = await policyViolations(done, done.sources.catalog);
      if (violations.length > 0) terminal.fail();
      const isEdited = done.plan.notes.some(({ kind }) => kind === 'edited');
      return [
        ...((await job.finish?.(done)) ?? []),
        ...(job.question ? [] : await renewHarnessTrust(terminal, done)),
        ...(isEdited ? ['Move your edits into .tack/, or add --force to put ours back over them.'] : []),
        ...violations.map((violation) => `${red('policy:')} ${violation}`),
      ];
    },
  });
}
