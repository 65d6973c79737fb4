import fs from 'node:fs';
import path from 'node:path';
import { loadConfig } from '../base/config/config.ts';
import { TackError } from '../base/errors.ts';
import { realTarget } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { isInside, resolvePath, toPosix, upFrom } from '../base/paths.ts';
import { databaseOf } from './journals.ts';
import { limitsOf } from './limits.ts';
import { agentChanges, type Change, type Step } from './model.ts';
import { update } from './record.ts';
import { Store, storeFolder, treeRoot } from './store.ts';

export interface ListedStep extends Step {
  /** Its end has not been seen: it is still running, or was interrupted. */
  open: boolean;
  /** The undo that took it back, unless that was itself undone. */
  undoneBy?: number;
}

export class NoCheckpoints extends TackError {}

/** Runs `work` on the checkpoints of the working tree around `host.cwd`, brought up to date. */
export async function withHistory<T>(host: Host, work: (store: Store) => Promise<T>): Promise<T> {
  const config = loadConfig(host);
  const own = treeRoot(host, config.project);
  // A folder without git has no top of its own, and a nested repository is part of the tree around it.
  const root = own && [...upFrom(own)].find((folder) => fs.existsSync(storeFolder(host, folder)));
  if (!root) {
    throw new NoCheckpoints(`There are no checkpoints for ${own ?? host.cwd}.`, {
      hint: own
        ? 'One is taken at each turn of an agent that `tack setup` has set up. `tack hooks` shows whether that is on.'
        : 'The home folder and those above it are never checkpointed. Run this in a project.',
    });
  }
  return Store.use(host, root, await limitsOf(config), async (store) => {
    await update(store, store.state.open, false);
    return work(store);
  });
}

/** Each step is read as it is reached: there can be hundreds, and the one that is wanted is seldom far back. */
export function* latestFirst(store: Store): Generator<ListedStep> {
  const running = store.state.open.filter((step) => step.changes.length + step.unsaved.length > 0);
  const open = new Map(running.map(({ start, rescued, ...step }) => [step.id, step]));
  const undoneBy = new Map<number, number>();
  for (const id of [...new Set([...store.stepIds(), ...open.keys()])].sort((a, b) => b - a)) {
    const step = open.get(id) ?? store.step(id);
    if (!step) continue;
    const { undoes } = step;
    if (undoes && !undoes.inPart && !undoneBy.has(id) && !undoneBy.has(undoes.id)) undoneBy.set(undoes.id, id);
    yield { ...step, open: open.has(id), undoneBy: undoneBy.get(id) };
  }
}

export function latestStep(store: Store, fits: (step: ListedStep) => boolean): ListedStep | undefined {
  for (const step of latestFirst(store)) if (fits(step)) return step;
  return undefined;
}

/** The step with this id, or else the latest turn in which an agent changed something that has not been undone. */
export function chooseStep(store: Store, id: number | undefined): ListedStep | undefined {
  if (id === undefined) {
    const stands = (step: ListedStep) =>
      step.kind === 'turn' && step.undoneBy === undefined && agentChanges(step).length > 0;
    return latestStep(store, (step) => stands(step) && !step.unconfirmed) ?? latestStep(store, stands);
  }
  const step = latestStep(store, (candidate) => candidate.id === id);
  if (step) return step;
  throw new TackError(`There is no step ${id}: it changed no file, was pruned, or belongs to another working tree.`, {
    hint: '`tack diff --list` shows the steps here.',
  });
}

export interface Choice {
  /** Files or folders, as the user wrote them. */
  files?: string[];
  /** Also what others changed during the step. */
  all?: boolean;
}

export function chooseChanges({ host, root }: Store, step: Step, { files, all }: Choice): Change[] {
  const changes = all ? step.changes : agentChanges(step);
  const chosen = files?.flatMap((given) => {
    const file = resolvePath(host, given);
    const real = path.join(realTarget(path.dirname(file)), path.basename(file));
    const name = toPosix(path.relative(root, real));
    const found = changes.filter((change) => isInside(real, root) || `${change.path}/`.startsWith(`${name}/`));
    if (found.length > 0) return found;
    throw new TackError(`Step ${step.id} did not change ${given}.`, { hint: `See \`tack diff ${step.id} --stat\`.` });
  });
  const names = new Set(chosen?.map((change) => databaseOf(change.path)));
  return chosen ? changes.filter((change) => names.has(databaseOf(change.path))) : changes;
}
