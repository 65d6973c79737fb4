import { count, dollars } from '../../base/words.ts';
import type { Estimate } from '../../eval/intervals.ts';
import { type Plan, trialCount } from '../../eval/plan.ts';
import type { Evaluation, Trial } from '../../eval/record.ts';
import type { Comparison, Report, VariantReport } from '../../eval/report.ts';
import { compact, duration, given, oneLine } from '../../overview/words.ts';
import { bold, dim, green, red, table, yellow } from '../style.ts';

const percent = (share: number) => String(Math.round(100 * share));
const signed = (share: number) => (share > 0 ? `+${percent(share)}` : percent(share));

function ranged(estimate: Estimate | undefined, figure: (value: number) => string, unit = ''): string {
  if (!estimate) return dim('-');
  const { value, low, high } = estimate;
  return `${figure(value)}${unit} ${dim(Number.isFinite(high) ? `(${figure(low)}-${figure(high)})` : '(one trial)')}`;
}

export function planText(plan: Plan): string {
  const { tasks, variants, trials, retries, allow } = plan;
  const size = `${count(tasks.length, 'task')} x ${count(variants.length, 'variant')} x ${count(trials, 'trial')}`;
  return given(
    `${bold(count(trialCount(plan), 'agent run'))}: ${size}${retries ? `, each with up to ${count(retries, 'retry', 'retries')}` : ''}`,
    table(
      variants.map(({ name }) => ['variant', name]),
      '  ',
    ),
    table(
      tasks.flatMap(({ name, checks }) =>
        checks.map((check, i) => [i === 0 ? 'task   ' : '', i === 0 ? name : '', `$ ${check}`]),
      ),
      '  ',
    ),
    allow.length > 0 && `  Agents may also run, unasked: ${allow.join('; ')}`,
  ).join('\n');
}

export function trialLine(
  { outcome, task, variant, run, retries, reason }: Trial,
  done: number,
  total: number,
): string {
  const colour = { passed: green, failed: red, error: yellow }[outcome];
  const notes = given(
    `run ${run}`,
    retries && count(retries, 'retry', 'retries'),
    reason && oneLine(reason).slice(0, 100),
  );
  return `${dim(`${done}/${total}`.padStart(2 * String(total).length + 1))} ${colour(outcome.padEnd(6))} ${task} [${variant}] ${dim(notes.join(', '))}`;
}

function costText({ costPerSuccess, costUsd, trials }: VariantReport): string {
  return costPerSuccess || trials === 0
    ? ranged(costPerSuccess, dollars)
    : costUsd === undefined
      ? 'unknown'
      : 'no success';
}

export function reportText({ plan, trials }: Evaluation, { k, variants, comparisons }: Report): string {
  const row = (name: string, cell: (variant: VariantReport) => string) => [name, ...variants.map(cell)];
  const rate = (name: string, key: 'passAt1' | 'passAtK' | 'passAllK' | 'solved') =>
    row(name, (variant) => ranged(variant[key], percent, '%'));
  const figures = given(
    row('', ({ name }) => bold(name)),
    rate('pass@1', 'passAt1'),
    k > 1 && rate(`pass@${k}`, 'passAtK'),
    k > 1 && rate(`pass^${k}`, 'passAllK'),
    plan.retries && rate('after retries', 'solved'),
    plan.retries && row('retries a trial', ({ retries }) => ranged(retries, (value) => value.toFixed(1))),
    row('cost per success', costText),
    row(
      'mean trial',
      ({ meanMs, meanTokens }) =>
        given(meanMs && duration(meanMs), meanTokens && `${compact(meanTokens)} tokens`).join(', ') || dim('-'),
    ),
    row(
      'trials',
      (variant) => `${variant.trials}${variant.errors ? yellow(` and ${count(variant.errors, 'error')}`) : ''}`,
    ),
    [''],
    ...plan.tasks.map(({ name }) =>
      row(name, ({ tasks }) => {
        const task = tasks.find((other) => other.name === name);
        return task ? `${task.passed}/${task.trials}` : dim('-');
      }),
    ),
  );
  const free = [...new Set(trials.filter(({ untouched }) => untouched).map(({ task }) => task))];
  const lastError = trials.findLast(({ outcome }) => outcome === 'error');
  return given(
    `\n${table(figures)}\n`,
    ...comparisons.map(comparisonText),
    free.length > 0 && yellow(`Passed with no file changed, so check that the check can fail: ${free.join(', ')}`),
    lastError && yellow(`Errors are left out of every figure. The last: ${oneLine(lastError.reason ?? '')}`),
    dim('In brackets: 95% intervals, for these tasks.'),
  ).join('\n');
}

function comparisonText({ variant, baseline, difference: { value, low, high }, verdict }: Comparison): string {
  const gap = `pass@1 ${signed(value)} points (${signed(low)} to ${signed(high)})`;
  if (verdict === 'unclear') return `No clear difference between "${variant}" and "${baseline}": ${gap}.`;
  return `"${variant}" is ${(verdict === 'better' ? green : red)(verdict)} than "${baseline}": ${gap}.`;
}
