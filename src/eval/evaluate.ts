import { randomBytes } from 'node:crypto';
import { errorMessage, TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { tryLock } from '../base/lock.ts';
import { dataPath } from '../base/paths.ts';
import { findProject } from '../base/project.ts';
import { costOfGroup } from '../runs/cost.ts';
import { listRuns, pruneRun, startRun, stopRun } from '../runs/index.ts';
import type { Plan } from './plan.ts';
import { type Evaluation, saveEvaluation, type Trial } from './record.ts';
import { groupOf, judge, optionsFor, type Slot } from './trial.ts';

/** A variant is given up after this many errors in a row, which a dead key or API would repeat for every trial. */
const MAX_ERRORS = 3;

export interface Conduct {
  jobs: number;
  /** No trial starts once this many dollars are spent. */
  budget?: number;
  /** Leaves the worktrees in place. */
  keep?: boolean;
  signal: AbortSignal;
  onTrial(trial: Trial): void;
  warn(message: string): void;
}

export function newEvaluation(host: Host, plan: Plan): Evaluation {
  return { id: randomBytes(4).toString('hex'), root: findProject(host).root, startedAt: host.now(), plan, trials: [] };
}

/** The trials without a score, a round at a time: so a slow hour or an early stop touches every variant alike. */
export function openSlots({ plan, trials }: Evaluation): Slot[] {
  const scored = new Set(
    trials.flatMap(({ task, variant, round, outcome }) =>
      outcome === 'error' ? [] : JSON.stringify([task, variant, round]),
    ),
  );
  return Array.from({ length: plan.trials }, (_, i) => i + 1)
    .flatMap((round) => plan.tasks.flatMap((task) => plan.variants.map((variant) => ({ task, variant, round }))))
    .filter(({ task, variant, round }) => !scored.has(JSON.stringify([task.name, variant.name, round])));
}

/** Throws what would keep any variant from starting, before one has cost anything. */
export async function checkVariants(host: Host, evaluation: Evaluation, budget: number | undefined): Promise<void> {
  const firsts = new Map(openSlots(evaluation).map((slot) => [slot.variant, slot]));
  for (const slot of firsts.values()) await optionsFor({ ...host, cwd: evaluation.root }, evaluation, slot, budget);
}

/** What all of its runs are known to have cost, errors and stopped ones included. */
export const spentOn = (host: Host, evaluation: Evaluation) => costOfGroup(host, groupOf(evaluation));

/** Runs the open trials, and saves the evaluation after each. */
export async function evaluate(caller: Host, evaluation: Evaluation, conduct: Conduct): Promise<void> {
  const host = { ...caller, cwd: evaluation.root };
  const { budget, signal, warn } = conduct;
  const release = tryLock(dataPath(host, 'locks', groupOf(evaluation)));
  if (!release) throw new TackError(`Evaluation ${evaluation.id} is already running.`, { hint: 'Wait for it to end.' });
  const slots = openSlots(evaluation);
  const errorsInARow = new Map<string, number>();
  const isGivenUp = ({ variant }: Slot) => (errorsInARow.get(variant.name) ?? 0) >= MAX_ERRORS;
  const tidy = async (run: string) => {
    if (!conduct.keep)
      await pruneRun(host, run).catch((error) => warn(`Run ${run} keeps its worktree: ${errorMessage(error)}`));
  };

  async function work(): Promise<void> {
    for (let slot = slots.shift(); slot && !signal.aborted; slot = slots.shift()) {
      if (budget !== undefined && spentOn(host, evaluation) >= budget) return;
      if (isGivenUp(slot)) continue;
      const run = await startRun(host, await optionsFor(host, evaluation, slot, budget));
      const trial = await judge(host, evaluation, slot, run, signal);
      if (trial) {
        errorsInARow.set(trial.variant, trial.outcome === 'error' ? (errorsInARow.get(trial.variant) ?? 0) + 1 : 0);
        evaluation.trials.push(trial);
        saveEvaluation(host, evaluation);
        conduct.onTrial(trial);
      }
      await tidy(run.id);
    }
  }

  try {
    // An evaluation that was killed leaves runs that nobody has judged.
    const judged = new Set(evaluation.trials.map(({ run }) => run));
    for (const { id } of listRuns(host, { group: groupOf(evaluation) }).filter(({ id }) => !judged.has(id))) {
      await stopRun(host, id, { reason: 'Its evaluation was cut short.' });
      await tidy(id);
    }
    evaluation.trials = evaluation.trials.filter(({ outcome }) => outcome !== 'error');
    saveEvaluation(host, evaluation);
    const workers = await Promise.allSettled(Array.from({ length: conduct.jobs }, work));
    const fault = workers.find((worker) => worker.status === 'rejected');
    if (fault && !signal.aborted) warn(`A trial could not start: ${errorMessage(fault.reason)}`);
  } finally {
    release();
  }
}
