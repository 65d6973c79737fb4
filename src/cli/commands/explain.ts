import { errorMessage, UsageError } from '../../base/errors.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, green, red, table } from '../style.ts';

export default tackCommand('explain', {
  group: 'Hooks',
  summary: 'Show how the guards read a command and what they would say, without running it',
  example: 'tack explain "git stash && git reset --hard"',
})
  .argument('[command]', 'the command line, in quotes')
  .option('--powershell', 'read it as PowerShell')
  .option('--rules', 'list the rules instead')
  .action(async (line, { powershell, rules }, command) => {
    const terminal = terminalOf(command);
    if (rules) {
      const { RULES } = await import('../../safety/guard/rules/index.ts');
      const listed = RULES.map(({ id, harm, safer, stops, passes }) => ({ id, harm, safer, stops, passes }));
      return terminal.result({ rules: listed }, () => table(listed.map(({ id, harm }) => [id, `would ${harm}`])));
    }
    if (!line?.trim())
      throw new UsageError('Name the command to explain.', { hint: 'For example: tack explain "rm -rf dist"' });
    const { explainCommand } = await import('../../guards/explain.ts');
    const warn = (problem: unknown) => terminal.warn(errorMessage(problem));
    const explanation = await explainCommand(line, terminal.host, { powershell, warn });
    const { verdict, findings, ownRules, commands, guardsOff, syntaxErrors } = explanation;
    const rows = commands.slice(0, 50).map(({ text, folder, remote, through, script, rules }) => {
      const notes = [
        remote ? `on ${remote}` : folder === '.' ? '' : `in ${folder ?? 'an unknown folder'}`,
        through.length > 0 && `through ${through.join(', ')}`,
        script && `from ${script}`,
      ];
      return [
        rules.length > 0 ? red('✗') : ' ',
        notes.some(Boolean) ? `${text}  ${dim(notes.filter(Boolean).join('; '))}` : text,
      ];
    });
    terminal.result(explanation, () =>
      [
        verdict === 'stop' ? red('Stop.') : `${green('Pass.')} No guard objects, as things stand in this folder.`,
        ...findings.map(({ rule, harm, safer }) => `\n${bold(rule)}\n  ${harm}\n  ${safer}`),
        ...ownRules.map(({ name, action, message }) => `\n${bold(name)} (tack.toml rule: ${action})\n  ${message}`),
        rows.length > 0 ? `\nIt runs:\n${table(rows, '  ')}` : '\nIt runs nothing.',
        ...guardsOff.map((id) => `${id} is switched off; see \`tack hooks\`.`),
        ...syntaxErrors.slice(0, 3).map((error) => `Syntax error: ${error}`),
      ].join('\n'),
    );
    if (verdict === 'stop') terminal.fail();
  });
