import { UsageError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { Plan } from './plan.ts';
import type { Variant } from './variants.ts';

const VERSION = 1;

export interface Trial {
  task: string;
  variant: string;
  /** From 1. */
  round: number;
  run: string;
  outcome: 'passed' | 'failed' | 'error';
  retries: number;
  reason?: string;
  /** What the failing check printed. */
  output?: string;
  /** It passed with no file changed. */
  untouched?: boolean;
  costUsd?: number;
  tokens?: number;
  ms: number;
}

export interface Evaluation {
  id: string;
  /** The project that it was started in. */
  root: string;
  startedAt: number;
  plan: Plan;
  trials: Trial[];
}

const names = is.optional(is.strings);
const variant = is.record<Variant>({
  name: is.string,
  harness: is.optionalString,
  model: is.optionalString,
  profile: is.optionalString,
  with: names,
  without: names,
  baseline: is.optionalString,
});
const plan = is.record<Plan>({
  file: is.string,
  k: is.number,
  trials: is.number,
  retries: is.number,
  maxMinutes: is.optionalNumber,
  checkMinutes: is.number,
  allow: is.strings,
  tasks: is.list(
    is.record({ name: is.string, prompt: is.string, checks: is.strings, restore: is.strings, commit: is.string }),
  ),
  variants: is.list(variant),
});
const trial = is.record<Trial>({
  task: is.string,
  variant: is.string,
  round: is.number,
  run: is.string,
  outcome: is.oneOf('passed', 'failed', 'error'),
  retries: is.number,
  reason: is.optionalString,
  output: is.optionalString,
  untouched: is.optionalBoolean,
  costUsd: is.optionalNumber,
  tokens: is.optionalNumber,
  ms: is.number,
});
const isEvaluation = is.record<Evaluation>({
  id: is.string,
  root: is.string,
  startedAt: is.number,
  plan,
  trials: is.list(trial),
});

const evaluationFile = (host: Host, id: string) => dataPath(host, 'evals', `${id}.json`);

export function saveEvaluation(host: Host, evaluation: Evaluation): void {
  writeStored(evaluationFile(host, evaluation.id), VERSION, evaluation);
}

export function loadEvaluation(host: Host, id: string): Evaluation {
  const found = /^[\w-]+$/.test(id) ? readStored(evaluationFile(host, id), VERSION, isEvaluation) : undefined;
  if (found) return found;
  throw new UsageError(`There is no evaluation "${id}".`, { hint: `They are kept in ${dataPath(host, 'evals')}.` });
}
