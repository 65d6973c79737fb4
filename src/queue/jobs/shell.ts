import { spawn } from 'node:child_process';
import type { Host } from '../../base/host.ts';
import { signalProcess } from '../../base/process.ts';
import type { Fence } from '../fence.ts';

const DRAIN_MS = 1000;
/**
 * The background shell waits on a pipe, which closes when the fence falls or however we die, and then ends the whole
 * group. So no command outlives its worker's lease to run beside its own next attempt.
 */
const TETHER = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&- 2>&1';

export interface ShellOptions {
  timeoutMs: number;
  signal: AbortSignal;
  fence: Fence;
  /** The words that put it in a sandbox. */
  sandbox?: string[];
  onOutput(text: string): void;
}

/** Runs a command with exactly the host's environment. Resolves to why it failed, once all that it started is gone. */
export function runCommand(host: Host, command: string, options: ShellOptions): Promise<string | undefined> {
  const { signal, fence, timeoutMs, sandbox = [], onOutput } = options;
  if (!fence.stands() || signal.aborted) return Promise.resolve('It was stopped.');
  const isWindows = host.platform === 'win32';
  const place = { cwd: host.cwd, env: host.env };
  const child = isWindows
    ? spawn(command, { ...place, shell: true, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] })
    : spawn('/bin/sh', ['-c', TETHER, 'tack', ...sandbox, '/bin/sh', '-c', command], {
        ...place,
        detached: true,
        stdio: [fence.tether, 'pipe', 'ignore'],
      });
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', onOutput);

  return new Promise((resolve) => {
    let failure: string | undefined;
    const kill = () => child.pid !== undefined && signalProcess(isWindows ? child.pid : -child.pid, 'SIGKILL');
    let timer = setTimeout(() => {
      failure = `It timed out after ${timeoutMs / 1000} s.`;
      kill();
    }, timeoutMs);
    signal.addEventListener('abort', kill);
    child.on('error', (error) => {
      failure = `It could not start: ${error.message}`;
    });
    child.on('exit', (code, killer) => {
      if (code !== 0) failure ??= code === null ? `It was ended by ${killer}.` : `It exited with ${code}.`;
      kill();
      clearTimeout(timer);
      // A process that left the group may hold the output open for ever.
      timer = setTimeout(() => {
        for (const stream of child.stdio) stream?.destroy();
      }, DRAIN_MS);
    });
    child.on('close', () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', kill);
      resolve(failure);
    });
  });
}
