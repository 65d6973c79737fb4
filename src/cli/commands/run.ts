import { Option } from '@commander-js/extra-typings';
import { list, tackCommand, terminalOf } from '../command.ts';
import { amount, dollars, duration, repeated } from '../values.ts';

export default tackCommand('run', {
  group: 'Control plane',
  summary: 'Give a task to an agent, which works in the background in a worktree of its own',
  example: 'tack run "Fix the failing cart test" --harness claude --wait',
  changes: true,
})
  .argument('<task...>', 'what to do, or - to read it from standard input')
  .option('--harness <names>', 'the agent, as name or name:model; several work side by side', list)
  .option('--model <name>', "the model, in the harness's own spelling")
  .option('--wait', 'follow it, and exit with its outcome')
  .option('--from <commit>', 'start from this branch or commit (default: HEAD)')
  .option('--in <run>', 'take over the worktree of a run that has ended')
  .option('--here', 'work in this folder, with no worktree')
  .option(
    '--command <command>',
    "let it run this command unasked, besides the project's checks; may be repeated",
    repeated,
  )
  .addOption(new Option('--allow <command>', 'the same as --command').argParser(repeated).hideHelp())
  .option('--network', 'let its tools use the network unasked')
  .option('--no-network', 'close the network to its tools')
  .option('--read-only', 'let it change nothing')
  .option('--unattended', 'refuse whatever would wait for your permission')
  .option('--delegate', 'give it tools to start child runs and to message other runs')
  .option('--profile <name>', 'install this profile in its worktree')
  .option('--with <items>', 'install these in its worktree too', list)
  .option('--without <items>', 'leave these out of its worktree', list)
  .option('--timeout <time>', 'limit on working time, such as 30m; 0 for none', duration)
  .option('--max-tokens <count>', 'limit on tokens, such as 500k; 0 for none', amount)
  .option('--max-cost <dollars>', 'limit on cost; 0 for none', dollars)
  .action(async (words, flags, command) => {
    const { start } = await import('../runs/start.ts');
    await start(terminalOf(command), words, flags);
  });
