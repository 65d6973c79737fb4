import { createInterface } from 'node:readline';
import type { Host } from '../base/host.ts';
import { signalProcess } from '../base/process.ts';
import { LIVE_STATES } from '../runs/model.ts';
import { endProcesses, familyOf, processTable } from '../runs/processes.ts';
import { listRuns } from '../runs/store.ts';
import { takeOrders } from './jobs/remote.ts';

/** Timers stand still while a machine sleeps, so this is how long work may go on after it wakes. */
const LOOK_MS = 50;

/**
 * Runs its worker's commands, and reads one deadline after another from it. When the latest passes, it kills them and
 * the worker's agents.
 */
export async function keepFence(host: Host, fence: string, self: NodeJS.Process): Promise<void> {
  const killCommands = takeOrders(self);
  const hasPassed = await new Promise<boolean>((resolve) => {
    let [wall, steady] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
    // The second clock is for a wall clock that is set back.
    setInterval(() => (host.now() > wall || performance.now() > steady) && resolve(true), LOOK_MS).unref();
    createInterface({ input: self.stdin })
      .on('close', () => resolve(false))
      .on('line', (line) => {
        wall = Number(line);
        steady = performance.now() + wall - host.now();
      });
  });
  // A worker that has died has a watchdog for its agents, and this process has a reaper for the commands.
  if (!hasPassed) return;
  killCommands();
  const runs = listRuns(host, { states: LIVE_STATES, labels: { fence } });
  const known = runs.flatMap((run) => run.processes ?? []);
  for (const { pid } of familyOf(known, processTable())) signalProcess(pid, 'SIGKILL');
  // What has left its parent is found by its folder.
  await Promise.all(runs.map((run) => endProcesses(run, run.processes ?? [])));
}
