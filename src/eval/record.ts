import { UsageError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { Plan } from './plan.ts';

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

const evaluationFile = (host: Host, id: string) => dataPath(host, 'evals', `${id}.json`);

export function saveEvaluation(host: Host, evaluation: Evaluation): void {
  writeStored(evaluationFile(host, evaluation.id), VERSION, evaluation);
}

export function loadEvaluation(host: Host, id: string): Evaluation {
  const found = /^[\w-]+$/.test(id) ? readStored<Evaluation>(evaluationFile(host, id), VERSION) : undefined;
  if (found) return found;
  throw new UsageError(`There is no evaluation "${id}".`, { hint: `They are kept in ${dataPath(host, 'evals')}.` });
}
