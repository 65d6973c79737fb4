import { MAX_PER_DAY, MISSED_POLICIES } from '../../queue/triggers/model.ts';
import { list, tackCommand, terminalOf } from '../command.ts';
import { scheduleName, withJobOptions } from '../queue/options.ts';
import { addTriggerCommands } from '../queue/trigger-commands.ts';
import { oneOf, repeated, whole } from '../values.ts';

const actions = () => import('../queue/cron-actions.ts');

const add = withJobOptions(
  tackCommand('add', {
    summary: 'Add a schedule, and show its next runs',
    example: 'tack cron add "0 8 * * 1-5" "Sum up yesterday\'s commits" --timezone Europe/Berlin --deliver memory',
    changes: true,
  })
    .argument('[when]', 'a cron expression, one time such as "2031-03-01 09:30", or "in 2h"')
    .argument('[prompt]', 'what the agent is to do')
    .option('--shell <command>', 'run this command, with no model, in a sandbox')
    .option('--no-sandbox', 'give the command all your rights')
    .option('--write <folder>', 'let the sandboxed command write here too; repeat for more', repeated)
    .option('--recipe <name>', 'start from a recipe')
    .option('--name <name>', "what to call it (default: the prompt's first words)", scheduleName)
    .option('--timezone <zone>', "such as Europe/Berlin (default: this machine's)")
    .option(
      '--missed <policy>',
      'for runs missed while off or asleep: once or skip (default: once)',
      oneOf(MISSED_POLICIES),
    )
    .option('--overlap', 'start a run even if the last is unfinished')
    .option(
      '--max-per-day <count>',
      `tasks in 24 hours; 0 for no cap (default: ${MAX_PER_DAY} for agents)`,
      whole(0, 1e6),
    )
    .option('--each-pull', 'run the prompt for each open pull request with new commits')
    .option('--author <logins>', 'with --each-pull: whose pull requests', list)
    .option('--forks', 'with --each-pull: also those from forks'),
).action(async (when, prompt, flags, command) => (await actions()).add(terminalOf(command), when, prompt, flags));

const run = tackCommand('run', { summary: 'Run a schedule now', example: 'tack cron run review', changes: true })
  .argument('<name>', 'the schedule')
  .action(async (name, _flags, command) => (await actions()).run(terminalOf(command), name));

const recipes = tackCommand('recipes', { summary: 'List the ready recipes', example: 'tack cron recipes' }).action(
  async (_flags, command) => (await actions()).recipes(terminalOf(command)),
);

const cron = tackCommand('cron', {
  group: 'Control plane',
  summary: 'Run agents and commands on a schedule',
  example: 'tack cron add --recipe daily-briefing',
})
  .addCommand(add)
  .addCommand(run)
  .addCommand(recipes);
addTriggerCommands(cron, 'cron');

export default cron;
