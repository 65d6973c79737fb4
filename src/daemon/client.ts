import { spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { thisBuild } from '../base/build.ts';
import { errorCode, TackError, UsageError } from '../base/errors.ts';
import { makePrivateFolder, readText } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { signalProcess } from '../base/process.ts';
import { withoutAgentMarkers } from '../harness/driver-environment.ts';
import { type Address, daemonFolder, logFile, type Reply, readAddress } from './address.ts';
import type { DaemonStatus } from './contract.ts';
import { type Install, thisInstall } from './install.ts';

const START_MS = 60_000;
const HANDOVER_MS = 10_000;
const ANSWER_MS = 120_000;
/** Calls that do no harm if the next daemon gets them too. */
const REPEATABLE = /\.(?:status|stay|move|wake)$/;
const MAX_LOG_BYTES = 1024 ** 2;

async function exchange(host: Host, address: Address, method: string, params: unknown): Promise<Reply | undefined> {
  const socket = net.connect(address.socket);
  socket.setTimeout(ANSWER_MS, () => socket.destroy(new Error('no answer')));
  socket.write(`${JSON.stringify({ token: address.token, method, params, from: thisInstall() })}\n`);
  try {
    return JSON.parse(await text(socket));
  } catch (cause) {
    if (errorCode(cause) === 'ENOENT' || errorCode(cause) === 'ECONNREFUSED') return undefined;
    // One that is dying still takes connections, and then drops them.
    const wasDropped = cause instanceof SyntaxError || ['ECONNRESET', 'EPIPE'].includes(errorCode(cause) ?? '');
    if (wasDropped && REPEATABLE.test(method)) return undefined;
    throw new TackError(`The daemon, process ${address.pid}, did not answer.`, {
      hint: `See ${logFile(host)}.`,
      cause,
    });
  }
}

/** `undefined` when no daemon takes the call. One that makes way for another install's is waited out. */
async function send(host: Host, method: string, params: unknown): Promise<Reply | undefined> {
  const address = readAddress(host);
  const reply = address && (await exchange(host, address, method, params));
  if (!reply?.replaced || !address || address.pid === process.pid) return reply?.leaving ? undefined : reply;
  // It gets to start the next one itself, since jobs may need its variables.
  const { pid } = address;
  const isLeaving = () => (readAddress(host)?.pid ?? pid) === pid && signalProcess(pid, 0);
  for (const deadline = host.now() + HANDOVER_MS; host.now() < deadline && isLeaving(); ) await sleep(10);
  await startSuccessor(host, reply.replaced);
  return send(host, method, params);
}

function resultOf<Result>({ result, error }: Reply): Result {
  if (error) throw new (error.usage ? UsageError : TackError)(error.message, { hint: error.hint });
  return result as Result;
}

function launch(host: Host, { node, cli }: Install) {
  makePrivateFolder(daemonFolder(host));
  const isLarge = (fs.statSync(logFile(host), { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
  const log = fs.openSync(logFile(host), isLarge ? 'w' : 'a', 0o600);
  // No flags for V8: with any, it rejects the stored bytecode.
  const args = [cli, 'daemon', 'serve', '--on-demand'];
  const child = spawn(node, args, {
    cwd: daemonFolder(host),
    env: { ...withoutAgentMarkers(host), HOME: host.home, TACK_HOME: dataPath(host) },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log],
  });
  fs.closeSync(log);
  child.on('error', () => {}).unref();
  return child;
}

function whyNot(host: Host): string {
  // On a full disk it could not even log the reason.
  if (fs.statfsSync(daemonFolder(host)).bavail === 0) return ' The disk is full.';
  const lastLines = (readText(logFile(host)) ?? '').trimEnd().split('\n').slice(-3);
  return lastLines.findLast((line) => line.startsWith('error:'))?.slice('error:'.length) ?? '';
}

/** Calls `<feature>.<name>` in the daemon, which is started if need be. */
export async function callDaemon<Result>(
  host: Host,
  method: string,
  params: unknown = {},
  install = thisInstall(),
): Promise<Result> {
  let child: ReturnType<typeof launch> | undefined;
  for (const deadline = host.now() + START_MS; host.now() < deadline; await sleep(10)) {
    // One that lost the race to another daemon has failed too, so look once more after it exits.
    const hasFailed = Boolean(child?.exitCode);
    const reply = await send(host, method, params);
    if (reply) return resultOf(reply);
    if (hasFailed) break;
    child ??= launch(host, install);
  }
  throw new TackError(`The daemon did not start.${whyNot(host)}`, {
    hint: `See ${logFile(host)}, or run \`tack daemon\`.`,
  });
}

/** The same, but `undefined` where no daemon is running. */
export async function callIfRunning<Result>(host: Host, method: string, params: unknown = {}) {
  const reply = await send(host, method, params);
  return reply && resultOf<Result>(reply);
}

export const daemonStatus = (host: Host) => callIfRunning<DaemonStatus>(host, 'daemon.status');

/** What to tell the user, where a daemon runs other code than this command. */
export function otherBuild({ build, outdated, replaceable }: DaemonStatus): string | undefined {
  const restart = 'Run `tack daemon stop`, and start it again.';
  if (outdated) {
    return `tackroom was upgraded or moved since the daemon started. ${replaceable ? 'It is replaced once no work is under way.' : restart}`;
  }
  return build === thisBuild().id ? undefined : `The daemon is of another tackroom than this command. ${restart}`;
}

/** Has a running daemon make way for one of this install. Returns what to tell the user, if it has yet to. */
export async function moveDaemon(host: Host): Promise<string | undefined> {
  // An older one does not know the call.
  const status = await callIfRunning<DaemonStatus>(host, 'daemon.move').catch(() => daemonStatus(host));
  return status && otherBuild(status);
}

/** Sees to it that a daemon follows one that made way, and stays if that one would have. */
export function startSuccessor(host: Host, { onDemand, install }: { onDemand: boolean; install?: Install }) {
  return callDaemon<DaemonStatus>(host, onDemand ? 'daemon.status' : 'daemon.stay', {}, install);
}

/** Starts a daemon that stays until it is stopped. One that started on demand is told to stay. */
export const startDaemon = (host: Host) => callDaemon<DaemonStatus>(host, 'daemon.stay');

/** Returns the id of the process that was stopped, once it is gone. */
export async function stopDaemon(host: Host): Promise<number | undefined> {
  const pid = await callIfRunning<number>(host, 'daemon.stop');
  while (pid && readAddress(host)?.pid === pid && signalProcess(pid, 0)) await sleep(20);
  return pid;
}
