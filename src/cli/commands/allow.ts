import { oneLine } from '../../base/words.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, table } from '../style.ts';

export default tackCommand('allow', {
  group: 'Hooks',
  summary: 'Permit one call that a guard refused, once',
  example: 'tack allow 3f9c2a71',
  changes: true,
})
  .argument('[id]', 'the id in the refusal; leave it out to list the refusals that are waiting')
  .action(async (id, _, command) => {
    const terminal = terminalOf(command);
    const { findRefusal, grant, idOf, listRefusals } = await import('../../hooks/approval/refusals.ts');
    if (id === undefined) {
      const refusals = listRefusals(terminal.host).map(({ hash, ...rest }) => ({ id: idOf(hash), ...rest }));
      const rows = refusals.map(({ id, call, cwd }) => [id, oneLine(call, 60), cwd]);
      return terminal.result(
        { refusals },
        () => table(rows) || 'No refusals are waiting. `tack explain "<command>"` shows what the guards would say.',
      );
    }
    const refusal = findRefusal(terminal.host, id);
    const { call, cwd, harms } = refusal;
    terminal.print(`In ${cwd}:\n\n${bold(call.replace(/^/gm, '  '))}\n\n${Object.values(harms).join('\n')}`);
    const allowed = !terminal.dryRun && (await terminal.approve('Allow this once?'));
    if (allowed) grant(terminal.host, refusal);
    terminal.result({ id, call, cwd, harms, allowed }, () =>
      allowed ? 'Allowed once, within the next hour. Tell the agent to try again.' : 'Not allowed.',
    );
  });
