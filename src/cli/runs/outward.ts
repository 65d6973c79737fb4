import { TackError } from '../../base/errors.ts';
import { displayPath } from '../../base/paths.ts';
import { findProject } from '../../base/project.ts';
import { count } from '../../base/words.ts';
import { findDriver } from '../../harness/driver.ts';
import { distrusts, layoutOf } from '../../runs/guarded.ts';
import { ENDED_STATES } from '../../runs/model.ts';
import { sendTraces, traceOf } from '../../runs/otel.ts';
import { getRun, listRuns } from '../../runs/store.ts';
import { worktreesFolder } from '../../runs/worktree.ts';
import { writeJsonLine } from '../output.ts';
import type { Terminal } from '../terminal.ts';
import { startOf } from '../values.ts';

const RUNS_PER_REQUEST = 50;

export async function exportTraces(
  terminal: Terminal,
  ids: string[],
  flags: { all?: boolean; since?: string; endpoint?: string },
) {
  const { host } = terminal;
  const project = flags.all ? undefined : findProject(host).mainRoot;
  const since = flags.since ? startOf(flags.since, host.now()) : undefined;
  const runs =
    ids.length > 0 ? ids.map((id) => getRun(host, id)) : listRuns(host, { project, since, states: ENDED_STATES });
  if (!flags.endpoint) return writeJsonLine(traceOf(host, runs));
  for (let from = 0; from < runs.length; from += RUNS_PER_REQUEST) {
    await sendTraces(host, runs.slice(from, from + RUNS_PER_REQUEST), flags.endpoint);
  }
  terminal.result({ exported: runs.length }, () => `Sent ${count(runs.length, 'run')}.`);
}

/** Records, in the harness's own settings, its trust in the folder that holds all of this project's worktrees. */
export async function trust(terminal: Terminal, name: string) {
  const { host } = terminal;
  const { name: harness } = findDriver(name);
  const layout = layoutOf(harness);
  const root = worktreesFolder(host, findProject(host).mainRoot);
  const report = (trusted: boolean, text: string) => terminal.result({ harness, folder: root, trusted }, () => text);
  if (!distrusts(host, harness, root)) return report(true, `${layout.title} needs no further trust for worktrees.`);
  const what = `${displayPath(host, root)}, where this project's runs work, as trusted in ${layout.title}`;
  if (terminal.dryRun) return report(false, `Would mark ${what}.`);
  const agreed = await (terminal.underAgent ? terminal.approve(`Mark ${what}?`) : terminal.confirm(`Mark ${what}?`));
  if (!agreed) return report(false, 'Nothing was changed.');
  const [{ runSetup }, { findSite }] = await Promise.all([
    import('../../setup/run.ts'),
    import('../../install/site.ts'),
  ]);
  const settings = (await layout.trust?.grant({ host, scope: 'project', root }, [])) ?? [];
  const consents = settings.map((setting) => ({
    ...setting,
    personal: true,
    ifTaken: 'replace' as const,
    consentFor: harness,
  }));
  const { plan } = await runSetup(findSite(host, 'project'), { targets: [harness], consents });
  if (plan.problems[0]) throw new TackError(plan.problems[0]);
  report(true, `Marked ${what}.`);
}
