import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Environment } from '../../base/host.ts';
import { signalProcess } from '../../base/process.ts';
import { dismiss, ENLIST, MARK, reaperPipe } from './reaper.ts';

const DRAIN_MS = 1000;
export const STOPPED = 'It was stopped.';

export interface Command {
  line: string;
  cwd: string;
  /** All that it gets. */
  env: Environment;
  timeoutMs: number;
  /** The words that put it in a sandbox. */
  sandbox?: string[];
}

/** No more is read until a promise that it returns has settled. */
export type OnOutput = (text: string) => unknown;

/** Resolves to why the command failed. By then its process group is gone and, if it failed, all else that it started. */
export type Runner = (command: Command, signal: AbortSignal, onOutput: OnOutput) => Promise<string | undefined>;

const isWindows = process.platform === 'win32';

function start({ line, cwd, env, sandbox = [] }: Command, mark: string) {
  if (isWindows) return spawn(line, { cwd, env, shell: true, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const script =
    sandbox.length > 0 ? [`${ENLIST} exec "$@"`, 'tack', ...sandbox, '/bin/sh', '-c', line] : [ENLIST + line];
  return spawn('/bin/sh', ['-c', ...script], {
    ...{ cwd, env: { ...env, [MARK]: mark }, detached: true },
    // Only a syntax error in the first line comes before the two outputs are joined.
    stdio: ['ignore', 'pipe', 'pipe', reaperPipe(env)],
  });
}

export const runHere: Runner = (command, signal, onOutput) => {
  const { env, timeoutMs } = command;
  const mark = randomUUID().slice(-12);
  const child = start(command, mark);
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => {
      stream.pause();
      void Promise.resolve(onOutput(text)).then(() => stream.resume());
    });
  }

  return new Promise((resolve) => {
    let failure: string | undefined;
    let dismissed: Promise<unknown> | undefined;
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
      if (!isWindows) dismissed = dismiss(`${child.pid}.${mark}`, env, failure !== undefined).catch(() => {});
      clearTimeout(timer);
      // A process that left the group may hold the output open for ever.
      timer = setTimeout(() => {
        for (const stream of child.stdio) stream?.destroy();
      }, DRAIN_MS);
    });
    child.on('close', async () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', kill);
      await dismissed;
      resolve(failure);
    });
  });
};
