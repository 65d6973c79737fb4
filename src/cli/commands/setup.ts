import { terminalOf } from '../command.ts';
import { requestFrom, selectionCommand } from '../install/options.ts';

export default selectionCommand('setup', {
  group: 'Install',
  summary: 'Give your coding agents skills, agents, rules, memory and guards',
  example: 'tack setup --target claude,codex --yes',
  changes: true,
})
  .alias('install')
  .option('--trust-harness', "also record in each harness's own settings that you trust this project and our hooks")
  .action(async (flags, command) => {
    const terminal = terminalOf(command);
    const { findSite, isInstalled } = await import('../../install/site.ts');
    const { carryOut } = await import('../install/carry-out.ts');
    const { firstSetupJob } = await import('../install/setup-job.ts');
    const site = findSite(terminal.host, flags.scope ?? 'project');
    if (!isInstalled(site) && !terminal.json) {
      const [ecc] = (await import('../../migrate/health.ts')).check(terminal.host);
      if (ecc) terminal.warn(`${ecc.message} ${ecc.fix}`);
    }
    const isGuided = terminal.interactive && !terminal.yes && !terminal.dryRun;
    const request = isGuided
      ? await (await import('../install/guide.ts')).guide(site, requestFrom(flags))
      : requestFrom(flags);
    if (!request) return terminal.print('Nothing was changed.');
    await carryOut(terminal, firstSetupJob(terminal, site, request, flags.trustHarness ?? false));
  });
