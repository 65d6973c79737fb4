import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { TackError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { configHome, dataPath } from '../base/paths.ts';
import { splitList } from '../base/words.ts';
import type { Queue } from './backends/queue.ts';
import { openSqlite } from './backends/sqlite.ts';

export const queueFile = (host: Host) => dataPath(host, 'queue/queue.db');

export const environmentFile = (host: Host) => path.join(configHome(host), 'tack/daemon.env');

/** A daemon that a service manager starts has none of the user's variables, so they can be kept in a file. */
export function withDaemonEnvironment(host: Host): Host {
  return { ...host, env: { ...parseEnv(readText(environmentFile(host)) ?? ''), ...host.env } };
}

export const databaseUrl = (host: Host) => withDaemonEnvironment(host).env.TACK_DATABASE_URL || undefined;

/** Without any, a daemon takes no tasks from a shared queue. */
export const workerLabels = (host: Host) => splitList(withDaemonEnvironment(host).env.TACK_WORKER_LABELS ?? '');

export const hasLocalQueue = (host: Host) => fs.existsSync(queueFile(host));

export const openLocalQueue = (host: Host) => openSqlite(host, queueFile(host));

export async function openSharedQueue(url: string, { takes = false } = {}): Promise<Queue> {
  if (!/^postgres(?:ql)?:\/\//.test(url)) {
    throw new TackError('TACK_DATABASE_URL is not a PostgreSQL address.', {
      hint: 'Write it as postgres://user:password@host/database, or unset it to use this machine alone.',
    });
  }
  // Node 20 has none, and `pg` would then load all of `fetch` to find out where it runs.
  (globalThis as { navigator?: object }).navigator ??= { userAgent: 'Node.js' };
  return (await import('./backends/postgres.ts')).openPostgres(url, { takes });
}

/** Opens the user's queue for the length of `work`. Unless it `creates`, a queue that is not there is left unmade. */
export async function withQueue<T>(host: Host, work: (queue: Queue) => Promise<T>, { creates = false } = {}) {
  const url = databaseUrl(host);
  const file = creates || hasLocalQueue(host) ? queueFile(host) : ':memory:';
  const queue = url ? await openSharedQueue(url) : openSqlite(host, file);
  try {
    return await work(queue);
  } finally {
    await queue.close();
  }
}
