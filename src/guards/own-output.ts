import type { HookContext } from '../hooks/hook.ts';
import { commandRuns, restoresFiles, wasRunning } from '../hooks/log/command-runs.ts';
import { statOf } from '../safety/disk.ts';
import { type Command, fileEffects } from '../safety/shell/index.ts';

/** A longer call may have been waiting at a permission prompt, while its user worked. */
const MAX_RUN_MS = 60_000;
const LAST_EVENTS = 400;

/** A file that is moved, copied or rewritten by way of a new one is born again, yet holds older work. */
const carriesWork = (command: Command) =>
  restoresFiles(command) ||
  fileEffects(command).some(({ action, sources }) => action === 'edit' || action === 'move' || sources);

/** The files that a program of the agent's made, such as a report or a screenshot, and that nobody has changed since. */
export function ownOutput(files: string[], { history, host }: HookContext): string[] {
  const runs = commandRuns(history({ tools: ['shell'], limit: LAST_EVENTS }), host);
  return files.filter((file) => {
    const { birthtimeMs = 0, mtimeMs = 0 } = statOf(file, false) ?? {};
    const [born, changed] = [birthtimeMs, mtimeMs].map((time) => runs.find((run) => wasRunning(run, Math.floor(time))));
    return [born, changed].every(
      (run) => run?.from && run.to - run.from < MAX_RUN_MS && !run.commands().some(carriesWork),
    );
  });
}
