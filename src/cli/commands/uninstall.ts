import { list, tackCommand, terminalOf } from '../command.ts';
import { scopeOption } from '../install/options.ts';

export default tackCommand('uninstall', {
  group: 'Install',
  summary: 'Remove what tackroom wrote, and nothing else',
  example: 'tack uninstall --yes',
  changes: true,
})
  .option('--target <names>', 'remove only these harnesses', list)
  .addOption(scopeOption('this project (default), or your user-wide install'))
  .action(async ({ scope = 'project', target }, command) => {
    const terminal = terminalOf(command);
    const { findTargets } = await import('../../harness/targets.ts');
    const { Planner } = await import('../../install/plan.ts');
    const { runUninstall } = await import('../../setup/run.ts');
    const { recordedChoice } = await import('../../setup/plan.ts');
    const { findSite, isInstalled } = await import('../../install/site.ts');
    const { carryOut } = await import('../install/carry-out.ts');
    const { setupJob } = await import('../install/setup-job.ts');
    const site = findSite(terminal.host, scope);

    if (target && isInstalled(site)) {
      const dropped = findTargets(target);
      const current = findTargets(recordedChoice(site).targets ?? []);
      if (current.length === 0 || current.some((layout) => !dropped.includes(layout))) {
        return carryOut(terminal, setupJob(site, { dropTargets: target }));
      }
    }
    const { committedWarning, leftovers } = await import('../install/leftovers.ts');
    const { cleanUpAfter } = await import('../../packs/clean-up.ts');
    const { readLockHead } = await import('../../base/config/lock-head.ts');
    const packs = Object.keys(readLockHead(site.lockFile).packs);
    const { openWork, openWorkText } = await import('../install/open-work.ts');
    const { root, mainRoot } = site.project;
    // Damaged records of runs must not stand in the way.
    const runs = await openWork(site.host, scope === 'user' ? undefined : mainRoot).catch(() => undefined);
    const losesTrust = scope === 'project' && root === mainRoot;
    const warnings = [await committedWarning(site), runs && openWorkText(runs, { losesTrust })];
    const heading = warnings.filter(Boolean).join('\n\n');
    const data = { scope, root: site.root, runs };
    const preview = async () => ({ plan: new Planner(site).uninstall(), heading, data });
    await carryOut(terminal, {
      preview,
      apply: isInstalled(site) ? async () => ({ plan: await runUninstall(site), heading, data }) : preview,
      async finish({ plan }) {
        // A worktree shares its repository's consent.
        const isGone = plan.problems.length === 0 && root === mainRoot;
        for (const name of isGone ? packs : []) await cleanUpAfter(site, name);
        return leftovers(site);
      },
    });
  });
