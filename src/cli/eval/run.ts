import { UsageError } from '../../base/errors.ts';
import { count, dollars } from '../../base/words.ts';
import { type Conduct, checkVariants, evaluate, newEvaluation, openSlots, spentOn } from '../../eval/evaluate.ts';
import { planEvaluation, type Request, trialCount } from '../../eval/plan.ts';
import { type Evaluation, loadEvaluation } from '../../eval/record.ts';
import { reportOf } from '../../eval/report.ts';
import { given } from '../../overview/words.ts';
import { dim, red, yellow } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { planText, reportText, trialLine } from './text.ts';

interface Options extends Request, Pick<Conduct, 'jobs' | 'budget' | 'keep'> {
  minPass?: number;
  resume?: string;
}

const PLANNING = ['file', 'k', 'trials', 'retries', 'harness', 'profile', 'skill', 'task'] as const;

export async function runEval(terminal: Terminal, options: Options): Promise<void> {
  const { host } = terminal;
  const { resume, budget, minPass } = options;
  if (resume && PLANNING.some((key) => options[key] !== undefined)) {
    throw new UsageError('An evaluation keeps the tasks and variants that it started with.', {
      hint: 'Give --resume alone, or start a new one.',
    });
  }
  const evaluation = resume ? loadEvaluation(host, resume) : newEvaluation(host, await planEvaluation(host, options));
  const { id, plan } = evaluation;
  const open = openSlots(evaluation).length;
  if (open > 0) {
    await checkVariants(host, evaluation, budget);
    if (terminal.dryRun) return terminal.result({ plan, runs: open }, () => planText(plan));
    terminal.print(`${planText(plan)}\n`);
    if (!(await terminal.confirm(`Start ${count(open, 'agent run')}?`))) return;
    terminal.print(dim(`Evaluation ${id}. Watch it with \`tack dashboard\`; Ctrl-C stops it.`));
    await conduct(terminal, evaluation, options, trialCount(plan) - open);
  }

  const report = reportOf(evaluation);
  const [missing, spent] = [openSlots(evaluation).length, spentOn(host, evaluation)];
  const below = report.variants.filter(
    ({ passAt1 }) => minPass !== undefined && (passAt1?.value ?? 0) < minPass - 1e-9,
  );
  terminal.result({ id, missing, spentUsd: spent || undefined, ...report, plan, trials: evaluation.trials }, () =>
    given(
      reportText(evaluation, report),
      spent && dim(`It cost ${dollars(spent)}${budget ? ` of a budget of ${dollars(budget)}` : ''}.`),
      missing &&
        yellow(`${count(missing, 'trial has', 'trials have')} no score. Go on with \`tack eval --resume ${id}\`.`),
      ...below.map(({ name }) => red(`pass@1 of "${name}" is below ${minPass}.`)),
    ).join('\n'),
  );
  if (missing > 0 || below.length > 0) terminal.fail();
}

async function conduct(
  terminal: Terminal,
  evaluation: Evaluation,
  options: Options,
  doneBefore: number,
): Promise<void> {
  const stopping = new AbortController();
  const stop = () => {
    terminal.progress('Stopping the trials that are under way.');
    stopping.abort();
  };
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const signal of signals) process.once(signal, stop);
  let done = doneBefore;
  await evaluate(terminal.host, evaluation, {
    ...options,
    signal: stopping.signal,
    onTrial: (trial) => terminal.print(trialLine(trial, ++done, trialCount(evaluation.plan))),
    warn: (message) => terminal.warn(message),
  });
  for (const signal of signals) process.off(signal, stop);
}
