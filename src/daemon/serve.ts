import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { thisBuild } from '../base/build.ts';
import { checkpoint } from '../base/database.ts';
import { errorMessage, TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { tryLock } from '../base/lock.ts';
import { dataPath, packagePath } from '../base/paths.ts';
import { VERSION } from '../base/version.ts';
import { addressFile, lockFile } from './address.ts';
import { daemonStatus } from './client.ts';
import type { DaemonStatus, RunningService } from './contract.ts';
import { keptDatabases } from './databases.ts';
import { type Install, watchInstall } from './install.ts';
import { listen } from './listen.ts';
import { loadServices } from './services.ts';

const IDLE_SECONDS = 120;
const CHECK_MS = 1000;
const CHECKPOINT_MS = 60_000;
const TAKEOVER_MS = 60_000;

/** The lock may be held for a moment by a daemon that is leaving, or by whoever clears up after one. */
async function takeOver(host: Host): Promise<() => void> {
  for (let waited = 0; waited < TAKEOVER_MS; waited += 20) {
    const release = tryLock(lockFile(host));
    if (release) return release;
    const other = await daemonStatus(host).catch(() => undefined);
    if (other) {
      throw new TackError(`A daemon is already running, as process ${other.pid}.`, {
        hint: 'Stop it first with `tack daemon stop`.',
      });
    }
    await sleep(20);
  }
  throw new TackError(`Another process holds ${lockFile(host)} and does not answer.`, {
    hint: 'Try `tack daemon stop`, then start it again.',
  });
}

/** A shell that waits on a pipe from us. If the pipe closes without a word we were killed, and it ends our agents. */
function startWatchdog(host: Host): () => void {
  if (host.platform === 'win32') return () => {};
  const script = 'read -r _ && exit; sleep 0.1; [ -d "$TACK_HOME" ] && exec "$@"';
  const recover = [process.execPath, packagePath('dist/cli/tack.cjs'), 'daemon', 'recover'];
  const watchdog = spawn('/bin/sh', ['-c', script, 'tack-watchdog', ...recover], {
    cwd: '/',
    env: { ...host.env, TACK_HOME: dataPath(host) },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.on('error', () => {}).stdin.on('error', () => {});
  return () => watchdog.stdin.end('\n');
}

export interface ServeOptions {
  onDemand: boolean;
  /** A service manager starts it again after an upgrade, though only from the same install. */
  supervised?: boolean;
  log(message: string): void;
}

/** The daemon that is to follow this one. */
export interface Successor {
  install: Install;
  onDemand: boolean;
  hasMoved: boolean;
}

/**
 * Runs every feature's service until it is stopped, or with `onDemand` until all have been idle for a while. Where it
 * ended to make way for an upgrade, it returns what is to follow.
 */
export async function serve(host: Host, options: ServeOptions): Promise<Successor | undefined> {
  const { log, supervised = false } = options;
  const replaceable = options.onDemand || supervised;
  const install = watchInstall(host);
  const release = await takeOver(host);
  const startedAt = host.now();
  const { id } = thisBuild();
  const idleMs = 1000 * (Number(host.env.TACK_DAEMON_IDLE_SECONDS) || IDLE_SECONDS);
  const running = new Map<string, RunningService>();
  const leaving = new AbortController();
  const leave = () => leaving.abort();
  let { onDemand } = options;
  let busyAt = startedAt;
  let calls = 0;

  const status = (): DaemonStatus => ({
    ...{ pid: process.pid, version: VERSION, build: id, startedAt, onDemand, replaceable },
    outdated: install.isOutdated(),
    services: Object.fromEntries(
      [...running].map(([name, service]) => [
        name,
        { busy: service.isBusy(), underWay: service.underWay(), description: service.describe?.() },
      ]),
    ),
  });
  const own: RunningService['methods'] = {
    status,
    move: status,
    stay() {
      onDemand = false;
      return status();
    },
    stop() {
      leave();
      return process.pid;
    },
  };

  const isBusy = () => calls > 0 || [...running.values()].some((service) => service.isBusy());
  const isAtWork = () => calls > 0 || [...running.values()].some((service) => service.underWay() > 0);
  let checkpointedAt = startedAt;
  function checkpointAll(): void {
    for (const file of keptDatabases(host)) checkpoint(file);
    checkpointedAt = host.now();
  }
  let successor: Successor | undefined;
  function makeWayFor(next: Install | undefined): void {
    if (!next || !replaceable || leaving.signal.aborted || isAtWork()) return;
    log(`This daemon makes way for a new one, from ${next.cli}.`);
    successor = { install: next, onDemand, hasMoved: next === install.movedTo() };
    leave();
  }

  // One run's fault must not take the others with it.
  for (const kind of ['uncaughtException', 'unhandledRejection']) {
    process.on(kind, (error) => log(`fault: ${error?.stack ?? error}`));
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, leave);
  const services = await loadServices();
  for (const [, service] of services) await service.recover?.(host);
  // Each starts only once the daemon listens, so that one service can call another.
  const starting = new Map<string, Promise<void>>();
  const close = await listen(host, async ({ method, params, from }) => {
    const [feature = '', name = ''] = method.split('.');
    await (starting.get(feature) ?? Promise.all(starting.values()));
    if (from) install.heardFrom(from, method === 'daemon.move' && !supervised);
    if (method !== 'daemon.stop') makeWayFor(install.movedTo());
    // An upgrade has replaced the code that this process has yet to load.
    if (onDemand && install.isOutdated() && !isBusy()) leave();
    if (leaving.signal.aborted) return { leaving: true, replaced: successor?.hasMoved ? { onDemand } : undefined };
    const handle = (feature === 'daemon' ? own : running.get(feature)?.methods)?.[name];
    if (!handle)
      throw new TackError(`The daemon cannot do ${method}.`, { hint: 'Run `tack daemon stop`, then retry.' });
    if (method !== 'daemon.status') busyAt = host.now();
    calls++;
    try {
      return { result: (await handle(params as never)) ?? null };
    } finally {
      calls--;
    }
  });
  for (const [name, service] of services) {
    const start = async () => void running.set(name, await service.start({ host, log }));
    starting.set(
      name,
      start().catch((error) => log(`${name} did not start: ${errorMessage(error)}`)),
    );
  }
  const dismissWatchdog = startWatchdog(host);
  await Promise.all(starting.values());
  log(`tackroom ${VERSION} daemon started as process ${process.pid}.`);

  while (!leaving.signal.aborted && fs.existsSync(addressFile(host))) {
    if (isBusy()) busyAt = host.now();
    if (onDemand && host.now() - busyAt > idleMs) break;
    // A service manager would end a daemon that this one started, so there the move waits for a caller to start it.
    makeWayFor((supervised ? undefined : install.movedTo()) ?? install.upgraded());
    if (host.now() - checkpointedAt > CHECKPOINT_MS && !isAtWork()) checkpointAll();
    await sleep(CHECK_MS, undefined, { signal: leaving.signal }).catch(() => {});
  }
  leave();
  await Promise.allSettled([...running.values()].map((service) => service.stop()));
  checkpointAll();
  log('The daemon stopped.');
  dismissWatchdog();
  close();
  release();
  return successor;
}
