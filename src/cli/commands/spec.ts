import { count } from '../../base/words.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { dim, green, red, table } from '../style.ts';
import type { Terminal } from '../terminal.ts';

const NONE = 'There are no criteria in .tack/specs yet. A finished `tack flow` files those of its plan there.';

async function read({ host }: Terminal) {
  const { loadConfig } = await import('../../base/config/config.ts');
  return (await import('../../flow/specs/check.ts')).checkSpecs(host, loadConfig(host));
}

const list = tackCommand('list', {
  summary: 'List the acceptance criteria and their tests',
  example: 'tack spec list',
}).action(async (_, command) => {
  const terminal = terminalOf(command);
  const specs = await read(terminal);
  const rows = specs.criteria.map(({ id, text, tests }) => [id, dim(count(tests.length, 'test file')), text]);
  terminal.result(specs, () => table(rows) || NONE);
});

const check = tackCommand('check', {
  summary: 'List the criteria that no test mentions',
  example: 'tack spec check',
}).action(async (_, command) => {
  const terminal = terminalOf(command);
  const { criteria, duplicates } = await read(terminal);
  const untested = criteria.filter(({ tests }) => tests.length === 0);
  const total = count(criteria.length, 'criterion', 'criteria');
  const lines = [
    table(untested.map(({ id, text, file, line }) => [id, dim(`${file}:${line}`), text])),
    ...duplicates.map((id) => red(`${id} is defined more than once. Give one of them a new number.`)),
    untested.length > 0
      ? red(`No test mentions ${untested.length} of ${total}.`)
      : green(`Tests mention all ${total}.`),
  ];
  terminal.result({ total: criteria.length, untested, duplicates }, () =>
    criteria.length === 0 ? NONE : lines.filter(Boolean).join('\n'),
  );
  if (untested.length + duplicates.length > 0) terminal.fail();
});

export default tackCommand('spec', {
  group: 'Workflow',
  summary: 'Show the acceptance criteria kept in .tack/specs, and which lack a test',
  example: 'tack spec check',
})
  .addCommand(list, { isDefault: true })
  .addCommand(check);
