import { tackCommand, terminalOf } from '../command.ts';
import { slug } from '../queue/options.ts';
import { listOf, whole } from '../values.ts';

const actions = () => import('../queue/daemon-actions.ts');

const run = tackCommand('run', {
  summary: 'Take tasks until stopped (the default)',
  example: 'tack worker --label gpu,default',
})
  .option('--label <labels>', 'the labels that it takes (default: default)', listOf(slug))
  .option('--slots <count>', 'tasks at once (default: 4)', whole(1, 256))
  .option('--name <name>', "how it shows in lists (default: the machine's name)")
  .action(async (flags, command) => (await actions()).work(terminalOf(command), flags));

const list = tackCommand('list', { summary: 'List the workers that are up', example: 'tack worker list' }).action(
  async (_flags, command) => (await actions()).workers(terminalOf(command)),
);

const fence = tackCommand('fence', {
  summary: "Run a worker's commands, and end its tasks when its lease runs out. The worker runs this",
  example: 'tack worker fence 1',
})
  .argument('<id>', 'what its runs are labelled with')
  .action(async (id, _flags, command) => {
    const { keepFence } = await import('../../queue/fence-keeper.ts');
    await keepFence(terminalOf(command).host, id, process);
    process.exit();
  });

export default tackCommand('worker', {
  group: 'Control plane',
  summary: 'Take tasks from the PostgreSQL queue in TACK_DATABASE_URL',
  example: 'tack worker --label gpu --slots 2',
})
  .addCommand(run, { isDefault: true })
  .addCommand(list)
  .addCommand(fence, { hidden: true });
