import { Argument } from '@commander-js/extra-typings';
import { tackCommand, terminalOf } from '../command.ts';
import { SCRIPTS, SHELLS } from '../completion/scripts.ts';

export default tackCommand('completion', {
  group: 'Install',
  summary: 'Print the script that lets a shell complete commands, flags and names',
  example: 'eval "$(tack completion bash)"',
})
  .addArgument(new Argument('<shell>', 'whose script').choices(SHELLS))
  .option('--line <text>', 'print what can end this command line, as the script does at each Tab')
  .action(async (shell, { line }, command) => {
    const terminal = terminalOf(command);
    if (line === undefined) return terminal.result({ shell, script: SCRIPTS[shell] }, () => SCRIPTS[shell]);
    const { complete } = await import('../completion/complete.ts');
    const found = await complete(terminal.host, line);
    terminal.result(found, () =>
      found.paths ? `:${found.paths}` : found.candidates.map(({ value, about }) => `${value}\t${about}`).join('\n'),
    );
  });
