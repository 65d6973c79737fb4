import { Option } from '@commander-js/extra-typings';
import { UsageError } from '../../base/errors.ts';
import { KINDS } from '../../catalog/item.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { limit } from '../values.ts';

export default tackCommand('consult', {
  group: 'Catalog',
  summary: 'Find the skill, command or agent for a need, in English or Chinese',
  example: 'tack consult "the query got slow as the table grew"',
})
  .argument('<need...>', 'the problem or task, in your own words')
  .option('-n, --limit <count>', 'how many to list', limit, 5)
  .addOption(new Option('--kind <kind>', 'only this kind of item').choices(KINDS))
  .action(async (words, { limit, kind }, command) => {
    const terminal = terminalOf(command);
    const need = words.join(' ').trim();
    if (!need) throw new UsageError('The need is empty.', { hint: 'Say what you want to do, in a few words.' });
    const { searchCatalog } = await import('../../catalog/search/search.ts');
    const { printMatches } = await import('../catalog/consult.ts');
    printMatches(terminal, searchCatalog(terminal.host, need, { limit, kinds: kind && [kind] }));
  });
