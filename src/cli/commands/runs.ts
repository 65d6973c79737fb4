import { list, tackCommand, terminalOf } from '../command.ts';
import { amount, duration } from '../values.ts';

const look = () => import('../runs/look.ts');
const steer = () => import('../runs/steer.ts');
const answer = () => import('../runs/answer.ts');
const finish = () => import('../runs/finish.ts');
const outward = () => import('../runs/outward.ts');

const ID = "a run's id, or the start of it";
const sub = (name: string, summary: string, rest: string, changes = false) =>
  tackCommand(name, { summary, example: `tack runs ${name} ${rest}`.trim(), changes });

const listing = sub('list', "List this project's runs and your open conversations (the default)", '--state live')
  .option('--all', 'of every project')
  .option('--state <states>', 'only these, or live', list)
  .option('--harness <name>', 'only of this harness')
  .option('-n, --limit <count>', 'how many ended runs (default: 20, and any that wait for you)', amount)
  .action(async (flags, command) => {
    await (await import('../runs/list.ts')).list(terminalOf(command), flags);
  });

const others = [
  sub('show', "Show a run's state, spend, risk and last message", 'k3v9')
    .argument('<id>', ID)
    .action(async (id, _flags, command) => (await look()).show(terminalOf(command), id)),
  sub('logs', 'Print what a run said and did', 'k3v9 --follow')
    .argument('<id>', ID)
    .option('-f, --follow', 'go on until it ends')
    .option('--replay', 'at the pace it happened, with long pauses cut short')
    .option('--tail <count>', 'only the last events', amount)
    .option('--verbose', "with whole tool output, thoughts and the harness's own log")
    .action(async (id, flags, command) => (await look()).logs(terminalOf(command), id, flags)),
  sub(
    'send',
    'Send a run a message. One that has ended continues with it',
    'k3v9 "Leave the migrations alone" --now',
    true,
  )
    .argument('<id>', ID)
    .argument('<message...>')
    .option('--now', 'interrupt its turn')
    .action(async (id, words, flags, command) => (await steer()).send(terminalOf(command), id, words, flags)),
  sub('approve', 'Permit what a run is waiting for. Only a person can', 'k3v9', true)
    .argument('[id]', 'default: every run of this project that waits')
    .option('--always', 'and the very same command again, until the run ends')
    .action(async (id, flags, command) => (await answer()).approve(terminalOf(command), id, flags)),
  sub('deny', 'Refuse what a run is waiting for', 'k3v9 "Use the mock server"', true)
    .argument('<id>', ID)
    .argument('[message...]', 'what to tell the agent')
    .action(async (id, words, _flags, command) => (await answer()).deny(terminalOf(command), id, words)),
  sub('stop', 'Stop runs and their children. Their work is kept', 'k3v9', true)
    .argument('[ids...]')
    .option('--all', 'every live run of this project')
    .action(async (ids, flags, command) => (await steer()).stop(terminalOf(command), ids, flags)),
  sub('resume', "Continue a run's conversation in its worktree", 'k3v9 "Now add a test" --wait', true)
    .argument('[id]', ID)
    .argument('[message...]')
    .option('--all', 'every run of this project that was interrupted')
    .option('--wait', 'follow it, and exit with its outcome')
    .option('--resolve', 'bring in the target branch, and have it fix what stopped its merge')
    .action(async (id, words, flags, command) => (await steer()).resume(terminalOf(command), id, words, flags)),
  sub('diff', 'Show what a run has changed, committed or not', 'k3v9 --stat')
    .argument('<id>', ID)
    .option('--stat', 'only the files')
    .option('--raw', 'with its secrets, as for `git apply`. Only a person can')
    .action(async (id, flags, command) => (await look()).diff(terminalOf(command), id, flags)),
  sub('compare', 'Show runs side by side, with their reviews', 'k3v9')
    .argument('<ids...>', 'one id stands for all the runs that started with it')
    .action(async (ids, _flags, command) => (await look()).compare(terminalOf(command), ids)),
  sub(
    'review',
    "Have another harness review a run's work; runs that started together review each other",
    'k3v9 --harness codex',
    true,
  )
    .argument('<ids...>')
    .option('--harness <names>', 'the reviewers', list)
    .option('--model <name>', "the reviewer's model")
    .option('--wait', 'follow the reviews')
    .action(async (ids, flags, command) => (await steer()).review(terminalOf(command), ids, flags)),
  sub('merge', 'Merge runs one after another, each only if `tack verify` passes on the result', 'k3v9', true)
    .argument('<ids...>')
    .option('--into <branch>', 'default: the branch that the run started from')
    .action(async (ids, flags, command) => (await finish()).merge(terminalOf(command), ids, flags)),
  sub(
    'prune',
    'Remove the worktrees of merged runs. Their files are saved to a ref first',
    '--unmerged --older-than 7d',
    true,
  )
    .argument('[ids...]', 'these, merged or not')
    .option('--unmerged', 'also those with work that is not merged')
    .option('--older-than <time>', 'only runs that ended this long ago', duration)
    .action(async (ids, flags, command) => (await finish()).prune(terminalOf(command), ids, flags)),
  sub('remove', 'Delete the records, output and costs of old runs that have no work left', '--older-than 90d', true)
    .argument('[ids...]', 'these, however old')
    .option('--older-than <time>', 'how long ago they ended (default: 30d)', duration)
    .option('--all', 'of every project')
    .action(async (ids, flags, command) => (await import('../runs/upkeep.ts')).remove(terminalOf(command), ids, flags)),
  sub('export', 'Print runs as OpenTelemetry traces, or send them to a collector', '--endpoint http://localhost:4318')
    .argument('[ids...]', "default: this project's ended runs")
    .option('--all', 'of every project')
    .option('--since <time>', 'a date, or a time such as 7d')
    .option('--endpoint <url>', 'an OTLP/HTTP collector')
    .action(async (ids, flags, command) => (await outward()).exportTraces(terminalOf(command), ids, flags)),
  sub('trust', "Have a harness trust this project's worktrees, so that it runs our hooks there", 'gemini', true)
    .argument('<harness>')
    .action(async (harness, _flags, command) => (await outward()).trust(terminalOf(command), harness)),
];

const mcp = sub('mcp', 'Serve the tools of a run that was started with --delegate', '').action(
  async (_flags, command) => (await import('../../mcp/team-server.ts')).serveTeam(terminalOf(command).host),
);

const runs = tackCommand('runs', {
  group: 'Control plane',
  summary: 'See, steer and merge the runs that `tack run` started',
  example: 'tack runs',
})
  .addCommand(listing, { isDefault: true })
  .addCommand(mcp, { hidden: true });
for (const command of others) runs.addCommand(command);

export default runs;
