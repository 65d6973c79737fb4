import { MAX_PER_DAY } from '../../queue/triggers/model.ts';
import { list, tackCommand, terminalOf } from '../command.ts';
import { slug, withJobOptions } from '../queue/options.ts';
import { addTriggerCommands } from '../queue/trigger-commands.ts';
import { oneOf, port, repeated, whole } from '../values.ts';

const actions = () => import('../queue/route-actions.ts');

const add = withJobOptions(
  tackCommand('add', {
    summary: 'Add a route, which turns an event into a task in this folder',
    example:
      'tack route add triage "Find the cause of {{issue.body}}" --github acme/app --event issues.opened --author ada',
    changes: true,
  })
    .argument('<name>', 'the last part of its address', slug)
    .argument('[prompt]', 'what the agent is to do; {{a.b}} stands for a field of the payload, {{payload}} for all')
    .option('--recipe <name>', 'start from a recipe')
    .option(
      '--auth <kind>',
      'bearer or github (default: github if --github is given)',
      oneOf(['bearer', 'github'] as const),
    )
    .option('--event <events>', 'such as issues or pull_request.opened', list)
    .option('--match <field=value>', 'only payloads with this value; repeat for more', repeated)
    .option('--author <logins>', 'act only on what these people wrote and caused', list)
    .option('--forks', 'also act on what comes from forks')
    .option('--max-per-day <count>', `tasks in 24 hours; 0 for no cap (default: ${MAX_PER_DAY})`, whole(0, 1e6)),
).action(async (name, prompt, flags, command) => (await actions()).add(terminalOf(command), name, prompt, flags));

const listen = tackCommand('listen', {
  summary: 'Have the daemon take events over HTTP',
  example: 'tack route listen --port 7461',
  changes: true,
})
  .option('--address <address>', 'where to listen (default: 127.0.0.1)')
  .option('--port <number>', 'or 0 for any free one (default: the last one, or 7461)', port)
  .option('--off', 'stop taking events')
  .action(async (flags, command) => (await actions()).listen(terminalOf(command), flags));

const secret = tackCommand('secret', {
  summary: "Replace a route's token or signing secret, and show the new one",
  example: 'tack route secret review',
  changes: true,
})
  .argument('<name>', 'the route')
  .action(async (name, _flags, command) => (await actions()).secret(terminalOf(command), name));

const route = tackCommand('route', {
  group: 'Control plane',
  summary: 'Start agents from webhooks',
  example: 'tack route add review --recipe pull-request-review --github acme/app --author ada',
})
  .addCommand(add)
  .addCommand(listen)
  .addCommand(secret);
addTriggerCommands(route, 'route');

export default route;
