import type { ChildProcess } from 'node:child_process';
import { errorMessage } from '../../base/errors.ts';
import { type Command, type Runner, runHere, STOPPED } from './command.ts';

/** How long its reaper gets to end the commands of a keeper that has died. */
const REAP_MS = 1000;

/** Without a command, it stops the one that has this id. */
type Order = { id: number; command?: Command };
/** Without output, the command has ended. */
type Report = { id: number; output?: string; failure?: string };

/** Has a child process run commands. Starting one blocks, and for longer the larger the process that starts it. */
export function runnerIn(keeper: ChildProcess): Runner {
  const listeners = new Map<number, (report: Report) => void>();
  let latest = 0;
  const send = (order: Order) => keeper.send(order, () => {});
  keeper.on('message', (report: Report) => listeners.get(report.id)?.(report));
  const abandon = () => {
    for (const [id, listener] of listeners) listener({ id, failure: STOPPED });
  };
  for (const event of ['exit', 'error']) keeper.once(event, () => setTimeout(abandon, REAP_MS));
  return (command, signal, onOutput) =>
    new Promise((resolve) => {
      const id = ++latest;
      const stop = () => send({ id });
      listeners.set(id, ({ output, failure }) => {
        if (output !== undefined) return onOutput(output);
        listeners.delete(id);
        signal.removeEventListener('abort', stop);
        return resolve(failure);
      });
      signal.addEventListener('abort', stop);
      send({ id, command });
    });
}

/** The other side of `runnerIn`. Returns what kills all the commands and takes no more. */
export function takeOrders(parent: NodeJS.Process): () => void {
  const stoppers = new Map<number, AbortController>();
  const send = (report: Report) => new Promise((sent) => parent.send?.(report, undefined, undefined, sent));
  async function obey({ id, command }: Order): Promise<void> {
    if (!command) return stoppers.get(id)?.abort();
    const stopper = new AbortController();
    stoppers.set(id, stopper);
    let failure: string | undefined;
    try {
      failure = await runHere(command, stopper.signal, (output) => send({ id, output }));
    } catch (error) {
      failure = `It could not start: ${errorMessage(error)}`;
    }
    stoppers.delete(id);
    await send({ id, failure });
  }
  parent.on('message', obey);
  return () => {
    parent.off('message', obey);
    for (const stopper of stoppers.values()) stopper.abort();
  };
}
