import { TackError } from '../../base/errors.ts';
import { findProject } from '../../base/project.ts';
import { count } from '../../base/words.ts';
import { OBSERVER_MARK } from '../../learn/hook-ids.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold } from '../style.ts';
import { aboveZero, dollars } from '../values.ts';

export const analyze = tackCommand('analyze', {
  summary: 'Ask a model, through your own harness, for lessons that the detectors cannot see',
  example: 'tack instincts analyze --dry-run',
  changes: true,
})
  .option('--harness <name>', 'which to run headless (default: the one last used here)')
  .option('--model <name>', "a cheap one will do (default: the harness's own)")
  .option('--max-cost <dollars>', 'the spending cap', aboveZero(dollars), 0.5)
  .action(async ({ harness, model, maxCost }, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    if (host.env[OBSERVER_MARK]) throw new TackError('The observer cannot start another observer.');
    terminal.requirePerson('do this');
    const [observer, { chooseDriver }, { sentenceOf }] = await Promise.all([
      import('../../learn/observer.ts'),
      import('../../learn/ask-model.ts'),
      import('../../learn/use.ts'),
    ]);
    const project = findProject(host);
    const analysis = observer.prepareAnalysis(host, project);
    const { events, prompt } = analysis;
    if (events === 0)
      return terminal.result({ events, added: [] }, () => 'Nothing has happened here since the last analysis.');
    if (terminal.dryRun) return terminal.result({ events, prompt }, () => prompt);
    const driver = chooseDriver(host, harness, analysis.harness);
    const cap = driver.reports.cost ? `at most $${maxCost}` : 'one reply, as it reports no cost';
    if (
      !(await terminal.confirm(`Send a digest of ${count(events, 'event')} to ${driver.name}'s model, for ${cap}?`))
    ) {
      return terminal.print('Nothing was sent.');
    }
    terminal.progress(`Asking ${driver.name}...`);
    const result = await observer.analyze(host, project, analysis, { driver, model, maxCostUsd: maxCost });
    const { added, tokens, costUsd } = result;
    terminal.result({ events, harness: driver.name, ...result }, () =>
      [
        ...added.map((instinct) => `${bold(instinct.id)}  ${sentenceOf(instinct)}`),
        `${count(added.length, 'proposal')}, for ${count(tokens, 'token')}${costUsd === undefined ? '' : ` and $${costUsd.toFixed(3)}`}.`,
        ...(added.length > 0 ? ['None is used until `tack instincts accept <id>`.'] : []),
      ].join('\n'),
    );
  });
