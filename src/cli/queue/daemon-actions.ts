import fs from 'node:fs';
import { TackError, UsageError } from '../../base/errors.ts';
import { makePrivateFolder, readText, writeAtomic } from '../../base/files.ts';
import { displayPath } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { daemonFolder } from '../../daemon/address.ts';
import { callIfRunning } from '../../daemon/client.ts';
import { listWorkers } from '../../queue/attempts.ts';
import type { Queue } from '../../queue/backends/queue.ts';
import { DEFAULT_LABEL } from '../../queue/model.ts';
import {
  databaseUrl,
  environmentFile,
  hasLocalQueue,
  openLocalQueue,
  withDaemonEnvironment,
  withQueue,
} from '../../queue/open.ts';
import { listTasks, setPaused, tasksWhere } from '../../queue/store.ts';
import { isOurUnit, serviceUnit } from '../../queue/unit.ts';
import { bold, table } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { getGoing, lastingChange, withNewQueue } from './session.ts';

/** A machine that uses a shared queue may still have tasks in its own. */
async function setAllPaused(terminal: Terminal, paused: boolean, then: (queue: Queue) => Promise<void>) {
  const { host } = terminal;
  if (databaseUrl(host) && hasLocalQueue(host)) {
    const local = openLocalQueue(host);
    await lastingChange(terminal, local, (tx) => setPaused(tx, paused)).finally(() => local.close());
  }
  await withNewQueue(terminal, async (queue) => {
    await lastingChange(terminal, queue, (tx) => setPaused(tx, paused));
    await then(queue);
    if (!queue.shared && !terminal.dryRun) await callIfRunning(host, 'queue.wake');
  });
}

export function pause(terminal: Terminal): Promise<void> {
  return setAllPaused(terminal, true, async (queue) => {
    const stopped = (await tasksWhere(queue, `state = 'running'`)).map(({ id }) => id);
    const running = stopped.length > 0 ? `, and ${count(stopped.length, 'running task')} back in the queue` : '';
    terminal.result({ paused: !terminal.dryRun, stopped }, () =>
      terminal.dryRun
        ? `Would put tasks, schedules and routes on hold${running}.`
        : `Put tasks, schedules and routes on hold${running}. \`tack daemon resume\` lets them go on.`,
    );
  });
}

export function resume(terminal: Terminal): Promise<void> {
  terminal.requirePerson('resume the queue');
  return setAllPaused(terminal, false, async (queue) => {
    await getGoing(terminal, queue, await listTasks(queue, { states: ['queued'], limit: 1 }));
    terminal.result({ resumed: !terminal.dryRun }, () => `The queue ${terminal.dryRun ? 'would go' : 'goes'} on.`);
  });
}

export function install(terminal: Terminal, { remove = false }): void {
  const { host, dryRun } = terminal;
  terminal.requirePerson('install the daemon');
  const { file, text, enable, disable } = serviceUnit(host);
  const shown = displayPath(host, file);
  const existing = readText(file);
  if (existing !== undefined && !isOurUnit(existing)) {
    throw new TackError(`${shown} is there already, and tackroom did not write it.`, { hint: 'Move it away first.' });
  }
  if (remove) {
    if (!dryRun) fs.rmSync(file, { force: true });
    terminal.result({ file, removed: existing !== undefined && !dryRun }, () =>
      existing === undefined
        ? 'No unit is installed.'
        : `${dryRun ? 'Would remove' : 'Removed'} ${shown}. To stop it:\n  ${disable}`,
    );
    return;
  }
  if (!dryRun) {
    makePrivateFolder(daemonFolder(host));
    writeAtomic(file, text);
  }
  if (host.env.TACK_DATABASE_URL && !databaseUrl({ ...host, env: { XDG_CONFIG_HOME: host.env.XDG_CONFIG_HOME } })) {
    const where = displayPath(host, environmentFile(host));
    terminal.warn(`The unit will serve only this machine's queue until you put TACK_DATABASE_URL in ${where}.`);
  }
  terminal.result({ file, text, enable, written: !dryRun }, () =>
    [
      dryRun ? `Would write ${shown}:\n\n${text}` : `Wrote ${shown}.`,
      `To start it now and at each login:\n  tack daemon stop; ${enable}`,
      `It has none of your shell's variables but PATH. Put keys that jobs need in ${displayPath(host, environmentFile(host))}.`,
    ].join('\n'),
  );
}

function requireShared({ host }: Terminal): void {
  if (databaseUrl(host)) return;
  throw new UsageError('Workers share a PostgreSQL database, and TACK_DATABASE_URL is not set.', {
    hint: 'Set it to postgres://user:password@host/database. On one machine, `tack daemon` is all you need.',
  });
}

/** A worker is the daemon, told to take shared tasks. So its agents end with it, however it ends. */
export async function work(terminal: Terminal, flags: { label?: string[]; slots?: number; name?: string }) {
  requireShared(terminal);
  terminal.requirePerson('start a worker');
  // A wrong address is told now; a database that goes away later is waited for.
  await withQueue(terminal.host, async () => {});
  const env = {
    ...terminal.host.env,
    TACK_WORKER_LABELS:
      flags.label?.join() || withDaemonEnvironment(terminal.host).env.TACK_WORKER_LABELS || DEFAULT_LABEL,
    ...(flags.slots && { TACK_WORKER_SLOTS: String(flags.slots) }),
    ...(flags.name && { TACK_WORKER_NAME: flags.name }),
  };
  const { serve } = await import('../../daemon/serve.ts');
  const log = (message: string) => terminal.print(`${new Date(terminal.host.now()).toISOString()} ${message}`);
  await serve({ ...terminal.host, env }, { onDemand: false, log });
  setTimeout(() => process.exit(), 100).unref();
}

export function workers(terminal: Terminal): Promise<void> {
  requireShared(terminal);
  return withQueue(terminal.host, async (queue) => {
    const running = await tasksWhere(queue, `state = 'running' ORDER BY id`);
    const all = (await listWorkers(queue, await queue.now())).map((worker) => ({
      ...worker,
      tasks: running.filter(({ holder }) => holder === worker.id).map(({ id }) => id),
    }));
    const rows = all.map(({ name, labels, slots, tasks }) => [
      name,
      labels.join(', '),
      `${tasks.length} of ${slots}`,
      tasks.join(' '),
    ]);
    terminal.result({ workers: all }, () =>
      all.length > 0
        ? table([['NAME', 'LABELS', 'BUSY', 'TASKS'].map(bold), ...rows])
        : 'No worker is up. Start one with `tack worker`.',
    );
  });
}
