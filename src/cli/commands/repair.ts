import { tackCommand, terminalOf } from '../command.ts';
import { scopeOption } from '../install/options.ts';

export default tackCommand('repair', {
  group: 'Install',
  summary: 'Restore missing and outdated files of an install',
  example: 'tack repair --yes',
  changes: true,
})
  .addOption(scopeOption("which install (default: this project's, else yours)"))
  .option('--force', 'also overwrite your edits to our files, keeping a copy')
  .action(async ({ scope, force }, command) => {
    const terminal = terminalOf(command);
    const { dataPath } = await import('../../base/paths.ts');
    const { DISCARDED_EDITS } = await import('../../install/apply.ts');
    const { carryOut } = await import('../install/carry-out.ts');
    const { pickSite } = await import('../install/pick-site.ts');
    const { renewHarnessTrust, requireInstalled, setupJob } = await import('../install/setup-job.ts');
    await carryOut(terminal, {
      ...setupJob(requireInstalled(pickSite(terminal.host, scope)), { force }),
      async finish(setup) {
        const { changes, notes } = setup.plan;
        const trust = changes.length > 0 ? await renewHarnessTrust(terminal, setup) : [];
        if (changes.some((change) => change.discardsEdits)) {
          return [`Your edited copies are in ${dataPath(terminal.host, DISCARDED_EDITS)}.`, ...trust];
        }
        return [
          ...(notes.some(({ kind }) => kind === 'edited') ? ['Add --force to put ours back over your edits.'] : []),
          ...trust,
        ];
      },
    });
  });
