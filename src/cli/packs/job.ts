import { readTrust } from '../../base/config/trust.ts';
import { withLock } from '../../base/lock.ts';
import { dataPath } from '../../base/paths.ts';
import { loadCatalog } from '../../catalog/catalog.ts';
import { HOOKS } from '../../catalog/selectors.ts';
import { isInstalled, type Site } from '../../install/site.ts';
import { recordConsent } from '../../packs/consent.ts';
import { keepMeaning } from '../../packs/picks.ts';
import { type GatherOptions, gatherSources, type Sources } from '../../packs/sources.ts';
import { type Pending, pendingConsents } from '../../setup/pending-consents.ts';
import { recordedChoice, type SetupOptions } from '../../setup/plan.ts';
import type { Job } from '../install/carry-out.ts';
import { paragraphs } from '../install/describe.ts';
import { firstSetupJob, type PlannedSetup, setupJob } from '../install/setup-job.ts';
import { bold } from '../style.ts';
import type { Terminal } from '../terminal.ts';

export interface PackChange extends Pick<GatherOptions, 'changed' | 'arriving'> {
  options?: SetupOptions;
  heading?: string;
  data?: object;
  /** Runs before each plan is made, and may refuse it. */
  beforePlan?(sources: Sources, isApplying: boolean): void | Promise<void>;
}

export type PlannedPacks = PlannedSetup & { sources: Sources; pending: Pending[] };

export const openOptions = (terminal: Terminal) => ({
  fetch: true,
  verify: true,
  progress: (text: string) => terminal.progress(text),
});

/** A setup with some packs changed. In a new place it is the first setup, trust included; consent is asked last. */
export function packsJob(terminal: Terminal, site: Site, change: PackChange): Job<PlannedPacks> {
  const { changed, arriving, options = {} } = change;
  const isNew = !isInstalled(site) || (site.scope === 'project' && !readTrust(site.host, site.project));
  const jobFor = (given: SetupOptions) => (isNew ? firstSetupJob(terminal, site, given, false) : setupJob(site, given));

  const plan = async (step: 'preview' | 'apply'): Promise<PlannedPacks> => {
    const before = changed && loadCatalog(site.host, site.scope);
    const verify = !changed || step === 'apply';
    const sources = await gatherSources(site, {
      ...openOptions(terminal),
      verify,
      adopt: !terminal.underAgent,
      changed,
      arriving,
    });
    const isRemoval = [...(changed?.values() ?? [])].includes(undefined);
    const kept = before ? keepMeaning(recordedChoice(site), before, sources.catalog, isRemoval) : {};
    await change.beforePlan?.(sources, step === 'apply');
    const forget = [...(kept.forget ?? []), ...(options.forget ?? [])];
    const setup = await jobFor({ ...options, ...kept, forget, sources })[step]();
    const pending = pendingConsents(setup, sources.packs);
    const awaitingConsent = pending.map(({ pack, id, lines }) => ({ pack, id, runs: lines }));
    return {
      ...setup,
      sources,
      pending,
      heading: paragraphs(change.heading, setup.heading),
      data: { ...setup.data, ...change.data, awaitingConsent },
    };
  };

  const { question, finish } = jobFor({});
  return {
    question,
    preview: () => plan('preview'),
    // Two commands at once must each start from the other's tack.toml.
    apply: () => withLock(dataPath(site.host, 'locks/packs'), () => plan('apply')),
    finish: async (done) => [...((await finish?.(done)) ?? []), ...(await askConsent(terminal, site, done))],
  };
}

async function askConsent(terminal: Terminal, site: Site, { pending, selection }: PlannedPacks): Promise<string[]> {
  const lines: string[] = [];
  let isServerGranted = false;
  for (const { pack, id, lines: runs, token } of pending) {
    const what = `${id === HOOKS ? 'the hooks' : `the server ${id.slice('mcp:'.length)}`} of ${pack}`;
    if (terminal.humanPresent)
      terminal.print(
        `\n${bold(`With your consent, ${what} will run as you:`)}\n${runs.map((line) => `  ${line}`).join('\n')}`,
      );
    if (terminal.humanPresent && (await terminal.approve(`Run ${what}?`))) {
      await recordConsent(site, pack, [token]);
      isServerGranted ||= id !== HOOKS;
      lines.push(
        id === HOOKS && !selection.hooks ? `Run \`tack setup --with hooks\` to start ${what}.` : `Switched on ${what}.`,
      );
    } else lines.push(`Off until you consent with \`tack sync\` in a terminal of your own: ${what}.`);
  }
  if (isServerGranted) await setupJob(site, {}).apply();
  return lines;
}
