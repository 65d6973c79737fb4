import { list, tackCommand, terminalOf } from '../command.ts';
import { scopeOption } from '../install/options.ts';
import { bold, table } from '../style.ts';

export default tackCommand('list-installed', {
  group: 'Install',
  summary: 'List the items that are set up here, for the project and for you',
  example: 'tack list-installed --json',
})
  .option('--target <names>', 'only installs for these harnesses', list)
  .addOption(scopeOption('only this install'))
  .action(async ({ scope, target }, command) => {
    const terminal = terminalOf(command);
    const { FOLDERS, KINDS, ofKind } = await import('../../catalog/item.ts');
    const { findTargets } = await import('../../harness/targets.ts');
    const { planSetup } = await import('../../setup/plan.ts');
    const { installedSites } = await import('../../install/site.ts');
    const { describeNotes, describeSetup, paragraphs, setupData } = await import('../install/describe.ts');
    const only = target && findTargets(target);
    const all = await Promise.all(installedSites(terminal.host, scope).map((site) => planSetup(site)));
    const setups = all.filter(({ layouts }) => !only || layouts.some((layout) => only.includes(layout)));

    const installs = setups.map((setup) => ({
      ...setupData(setup),
      upToDate: setup.plan.changes.length === 0,
      notes: setup.plan.notes,
    }));
    terminal.result({ installs }, () => {
      const texts = setups.map((setup) => {
        const names = KINDS.map((kind) => [
          bold(FOLDERS[kind]),
          ofKind(setup.selection.items, kind)
            .map(({ name }) => name)
            .join(', '),
        ]);
        const isStale = setup.plan.changes.length > 0;
        return paragraphs(
          describeSetup(setup),
          table(
            names.filter(([, text]) => text),
            '  ',
          ),
          describeNotes(setup.plan),
          isStale && 'Some files are missing or out of date: run `tack repair`.',
        );
      });
      return paragraphs(...texts) || 'Nothing is set up here. Run `tack setup`.';
    });
  });
