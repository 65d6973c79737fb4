import type { Host } from '../../base/host.ts';
import type { Fence } from '../fence.ts';
import { type Command, type OnOutput, STOPPED } from './command.ts';

export interface ShellOptions extends Pick<Command, 'timeoutMs' | 'sandbox'> {
  signal: AbortSignal;
  fence: Fence;
  onOutput: OnOutput;
}

/** Runs a command behind the fence, with exactly the host's environment. Resolves to why it failed. */
export async function runCommand({ cwd, env }: Host, line: string, options: ShellOptions): Promise<string | undefined> {
  const { signal, fence, onOutput, ...limits } = options;
  if (!fence.stands() || signal.aborted) return STOPPED;
  return fence.run({ line, cwd, env, ...limits }, signal, onOutput);
}
