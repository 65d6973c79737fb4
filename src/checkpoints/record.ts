import { DAY_MS } from '../base/time.ts';
import { eventsSince, mayWrite } from './activity.ts';
import { markAuthors } from './authors.ts';
import { changesSince } from './changes.ts';
import type { OpenStep, Snapshot, Step } from './model.ts';
import { rescue } from './rescue.ts';
import { takeSnapshot } from './snapshot.ts';
import type { Store } from './store.ts';

export type Origin = Pick<Step, 'harness' | 'conversation' | 'label'>;

export function openSteps(store: Store, conversation: string | undefined, kind?: Step['kind']): OpenStep[] {
  return store.state.open.filter((step) => step.conversation === conversation && (!kind || step.kind === kind));
}

/** Starts a turn. One that the conversation left open was interrupted, and is closed first. */
export async function beginTurn(store: Store, origin: Origin, startedAt = store.host.now()): Promise<void> {
  const isAbandoned = (step: Step) => startedAt - step.checkedAt > DAY_MS;
  const left = store.state.open.filter((step) => step.conversation === origin.conversation || isAbandoned(step));
  await update(store, left, false);
  close(store, left);
  open(store, { kind: 'turn', ...origin }, await takeSnapshot(store), startedAt);
}

/** Starts a step for a destructive command, so that it can be undone apart from its turn. Returns what is not saved. */
export async function beginCommand(store: Store, origin: Origin, atRisk: readonly string[]) {
  const earlier = openSteps(store, origin.conversation, 'command');
  await update(store, earlier, false);
  close(store, earlier);
  const startedAt = store.host.now();
  open(store, { kind: 'command', ...origin }, await takeSnapshot(store), startedAt);
  return (await rescueForOpenSteps(store, origin.conversation, atRisk)).unsaved;
}

/** A step keeps the earliest version of each file. */
export async function rescueForOpenSteps(store: Store, conversation: string | undefined, files: readonly string[]) {
  const saved = await rescue(store, files);
  for (const holder of openSteps(store, conversation)) {
    holder.rescued = [...new Map([...saved.versions, ...holder.rescued])];
  }
  return saved;
}

export function open(store: Store, about: Origin & Pick<Step, 'kind'>, start: Snapshot, startedAt: number): OpenStep {
  const times = { startedAt, checkedAt: startedAt };
  const step = { ...about, id: store.state.nextId++, ...times, changes: [], unsaved: [], start, rescued: [] };
  store.state.open.push(step);
  return step;
}

/**
 * Brings open steps' changes up to date. Unless their end was just seen (`stopped`), a step whose agent has done nothing
 * since the last update is left as it is: the agent may have been interrupted, and what followed is the user's work.
 */
export async function update(
  store: Store,
  steps: readonly OpenStep[],
  stopped: boolean,
  formatted: string[] = [],
): Promise<void> {
  let end: Snapshot | undefined;
  const checkedAt = store.host.now();
  for (const step of steps) {
    if (!stopped && !wasActiveSinceCheck(store, step)) continue;
    end ??= await takeSnapshot(store);
    Object.assign(step, await changesSince(store, step, end), { checkedAt });
    await markAuthors(store, step, stopped, formatted);
  }
}

function wasActiveSinceCheck(store: Store, step: OpenStep): boolean {
  const calls = eventsSince(store.host, step.startedAt).filter(
    (event) => event.conversation === step.conversation && mayWrite(event),
  );
  const last = calls.at(-1);
  return last !== undefined && (last.at >= step.checkedAt || last.kind === 'before-tool');
}

/** A step that changed nothing is forgotten. */
export function close(store: Store, steps: readonly OpenStep[]): void {
  const { state } = store;
  for (const { start, rescued, ...step } of steps) {
    if (step.changes.length + step.unsaved.length > 0) store.saveStep(step);
    else if (step.id === state.nextId - 1) state.nextId--;
  }
  state.open = state.open.filter((step) => !steps.includes(step));
}
