import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Writable } from 'node:stream';
import type { Host } from '../base/host.ts';
import { dataPath, packagePath } from '../base/paths.ts';
import { type Runner, runHere } from './jobs/command.ts';
import { runnerIn } from './jobs/remote.ts';

const LOOK_MS = 100;
/** The parts of its lease after which a worker stops its own work, and after which its keeper kills what is left. */
const [STOP_AFTER, KILL_AFTER] = [2 / 3, 5 / 6];

/** While it stands, no other worker can have been given this worker's tasks. Once down, it stays down. */
export interface Fence {
  /** Looks at the clock, so it is right even in the first moment after a freeze. */
  stands(): boolean;
  /** Fires when it falls. */
  signal: AbortSignal;
  /** A command that it runs ends with the lease, or when this process dies. */
  run: Runner;
  /** What a run carries, so that the keeper finds its agent. */
  runLabels: Record<string, string>;
  renew(renewedAt: number): void;
  fall(): void;
}

/** On one machine the daemon's lock does the fencing: a frozen daemon keeps it, so no other can start. */
export function localFence(): Fence {
  const fallen = new AbortController();
  const { signal } = fallen;
  setMaxListeners(0, signal);
  const fall = () => fallen.abort('Its worker could not renew its lease.');
  return { stands: () => !signal.aborted, signal, run: runHere, runLabels: {}, renew() {}, fall };
}

/** A frozen worker can stop nothing, so a process of its own keeps the time too, and runs its commands: see `fence-keeper.ts`. */
export function raiseFence(host: Host, leaseMs: number, renewedAt: number): Fence {
  const { signal, fall } = localFence();
  const id = randomUUID();
  const keeper = spawn(process.execPath, [packagePath('dist/cli/tack.cjs'), 'worker', 'fence', id], {
    ...{ cwd: '/', env: { ...host.env, TACK_HOME: dataPath(host) }, detached: true, windowsHide: true },
    stdio: ['pipe', 'ignore', 'ignore', 'ipc'],
  }) as ChildProcessByStdio<Writable, null, null>;
  let stopAt = 0;
  const fence: Fence = {
    ...{ signal, fall, run: runnerIn(keeper), runLabels: { fence: id } },
    stands() {
      if (host.now() > stopAt) fall();
      return !signal.aborted;
    },
    renew(at) {
      stopAt = at + leaseMs * STOP_AFTER;
      keeper.stdin.write(`${at + leaseMs * KILL_AFTER}\n`);
    },
  };
  const timer = setInterval(fence.stands, LOOK_MS);
  keeper.on('error', fall).on('exit', fall).stdin.on('error', fall);
  signal.addEventListener('abort', () => {
    clearInterval(timer);
    keeper.unref();
  });
  fence.renew(renewedAt);
  return fence;
}
