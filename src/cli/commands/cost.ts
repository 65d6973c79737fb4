import { UsageError } from '../../base/errors.ts';
import { displayFromHome } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import type { CostRow } from '../../runs/cost.ts';
import { list, tackCommand, terminalOf } from '../command.ts';
import { bold, dim, table } from '../style.ts';
import { startOf } from '../values.ts';

export default tackCommand('cost', {
  group: 'Control plane',
  summary: 'Show what runs and conversations have cost',
  example: 'tack cost --by project,model --since 7d',
})
  .option('--by <keys>', 'some of: day, project, harness, model (default: day)', list)
  .option('--since <time>', 'a date, or a time such as 7d', '30d')
  .option('--project', 'only this project')
  .action(async (flags, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    const { COST_KEYS, costReport } = await import('../../runs/cost.ts');
    const { findProject } = await import('../../base/project.ts');
    const { costText, number } = await import('../runs/text.ts');
    const by = (flags.by?.length ? flags.by : ['day']).map((name) => {
      const key = COST_KEYS.find((known) => known === name.toLowerCase());
      if (key) return key;
      throw new UsageError(`Cost cannot be shown by "${name}".`, { hint: `Choose from ${COST_KEYS.join(', ')}.` });
    });
    const project = flags.project ? findProject(host).mainRoot : undefined;
    const { rows, total } = costReport(host, { by, project, since: startOf(flags.since, host.now()) });
    const names = (row: CostRow) =>
      by.map((key) => (key === 'project' ? displayFromHome(host, row[key] ?? '') : (row[key] ?? '')));
    const figures = (row: CostRow) => [
      ...[row.sessions, row.input, row.cached, row.output].map(number),
      costText(row, row.estimated) +
        (row.unpriced > 0 && row.costUsd !== undefined ? ` + ${row.unpriced} unknown` : ''),
    ];
    terminal.result({ rows, total }, () => {
      if (rows.length === 0)
        return `No runs or conversations ${/^\d{4}-/.test(flags.since) ? 'since' : 'in the last'} ${flags.since}. \`tack cost --since 365d\` looks further back.`;
      const notes = [
        total.unpriced > 0 &&
          `${count(total.unpriced, 'session')} with no known cost. A harness reports it when a turn ends, or never: then set [runs.prices] in tack.toml.`,
        total.estimated && '~ includes estimates, from your own price list or from ECC.',
      ];
      const body = [
        [...by, 'sessions', 'input', 'cached', 'output', 'cost'].map(dim),
        ...rows.map((row) => [...names(row), ...figures(row)]),
        [...by.map((_, i) => (i === 0 ? 'total' : '')), ...figures(total)].map(bold),
      ];
      return [table(body), ...notes.flatMap((note) => (note ? dim(note) : []))].join('\n');
    });
  });
