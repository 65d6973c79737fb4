import { list, tackCommand, terminalOf } from '../command.ts';
import { aboveZero, dollars, fraction, whole } from '../values.ts';

export default tackCommand('eval', {
  group: 'Control plane',
  summary: 'Run a file of tasks several times for each variant, and compare how often their checks pass',
  example: 'tack eval --skill api-design -k 5',
  changes: true,
})
  .argument('[file]', 'the tasks; .tack/eval.toml by default')
  .option('-k <number>', 'the k of pass@k and pass^k; 3 by default', whole(1, 100))
  .option('--trials <number>', 'trials for each task and variant; k by default', whole(1, 1000))
  .option('--retries <number>', 'how often a failed check goes back to the agent; 0 by default', whole(0, 10))
  .option('--harness <names>', 'try each of these harnesses', list)
  .option('--profile <names>', 'try each of these profiles', list)
  .option('--skill <names>', 'try each of these skills, or other items, off and on', list)
  .option('--task <names>', 'only these tasks', list)
  .option('--jobs <number>', 'trials at once', whole(1, 100), 4)
  .option('--budget <dollars>', 'start no trial once this much is spent', aboveZero(dollars))
  .option('--min-pass <rate>', "exit 1 if a variant's pass@1 is below this, such as 0.8", fraction)
  .option('--keep', 'leave the worktrees in place')
  .option('--resume <id>', 'finish an earlier evaluation, or show it again')
  .action(async (file, options, command) => {
    const { runEval } = await import('../eval/run.ts');
    await runEval(terminalOf(command), { file, ...options });
  });
