import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, green, red, table, yellow } from '../style.ts';
import { whole } from '../values.ts';

export default tackCommand('audit', {
  group: 'Safety',
  summary: "Score this repository's agent setup, and name the three most useful next steps",
  example: 'tack audit --min-score 70',
})
  .option('--min-score <score>', 'exit 1 below this score', whole(0, 100))
  .action(async ({ minScore = 0 }, command) => {
    const terminal = terminalOf(command);
    const { audit } = await import('../../audit/audit.ts');
    const result = await audit(terminal.host, (text) => terminal.warn(text));
    const share = ({ points, most }: { points: number; most: number }) =>
      (points === most ? green : points > 0 ? yellow : red)(`${points}/${most}`.padStart(5));
    terminal.result(result, () => {
      const rows = result.categories.flatMap(({ name }) =>
        result.checks
          .filter(({ category }) => category === name)
          .map((check, i) => [i === 0 ? bold(name) : '', share(check), check.detail]),
      );
      const steps = result.next.map(({ step, points }, i) => `  ${i + 1}. ${step} ${dim(`(+${points})`)}`);
      const next = steps.length > 0 ? [bold('Next steps'), ...steps].join('\n') : 'Nothing is left to do.';
      return `${table(rows)}\n\n${bold(`Score ${result.score}/100, grade ${result.grade}`)}\n\n${next}`;
    });
    if (result.score < minScore) terminal.fail();
  });
