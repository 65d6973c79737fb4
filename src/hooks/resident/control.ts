import fs from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { TackError } from '../../base/errors.ts';
import { ifPresent, listFolder, writePrivate } from '../../base/files.ts';
import type { Host } from '../../base/host.ts';
import { tryLock } from '../../base/lock.ts';
import { signalProcess } from '../../base/process.ts';
import * as is from '../../base/shape.ts';
import { readStored } from '../../base/stored.ts';
import { VERSION } from '../../base/version.ts';
import { engineFolder, isListening, POINTER } from './protocol.ts';
import { ticketFile } from './start.ts';

export interface EngineInfo {
  pid: number;
  tackroom: string;
  node: string;
  startedAt: number;
  /** Where `pid` means this engine: a container or another machine may share the folder. */
  machine: string;
}

const isEngineInfo = is.record<EngineInfo>({
  pid: is.number,
  tackroom: is.string,
  node: is.string,
  startedAt: is.number,
  machine: is.string,
});

const POLL_MS = 20;
const GRACE_MS = 3000;
const GIVE_UP_MS = 10_000;

const machine = () => `${hostname()} ${ifPresent(() => fs.readlinkSync('/proc/self/ns/pid')) ?? ''}`;
const lockFile = (host: Host) => engineFolder(host, 'lock');

/** Engines that are alive. There is more than one only while a replaced engine finishes its last calls. */
export function runningEngines(host: Host): EngineInfo[] {
  return listFolder(engineFolder(host))
    .filter((entry) => entry.isDirectory() && isListening(engineFolder(host, entry.name)))
    .flatMap(({ name }) => readStored(engineFolder(host, name, 'info.json'), 1, isEngineInfo) ?? []);
}

export function describeThisEngine(host: Host): void {
  const info = {
    pid: process.pid,
    tackroom: VERSION,
    node: process.version,
    startedAt: host.now(),
    machine: machine(),
  };
  writePrivate(engineFolder(host, String(process.pid), 'info.json'), JSON.stringify({ ...info, version: 1 }));
}

/** Takes the one engine's place and returns its release. A holder is asked to leave, and killed if it does not. */
export async function takeOver(host: Host, stillWanted = () => true): Promise<(() => void) | undefined> {
  for (let waited = 0; waited < GIVE_UP_MS && stillWanted(); waited += POLL_MS) {
    const release = lockOrRepair(host);
    if (release) return release;
    for (const engine of runningEngines(host)) {
      if (engine.machine === machine()) signalProcess(engine.pid, waited < GRACE_MS ? 'SIGTERM' : 'SIGKILL');
    }
    await sleep(POLL_MS);
  }
  return undefined;
}

function lockOrRepair(host: Host) {
  // The lock is an empty file. Anything in it is damage, which SQLite would refuse to open.
  if (fs.statSync(lockFile(host), { throwIfNoEntry: false })?.size) fs.truncateSync(lockFile(host));
  return tryLock(lockFile(host));
}

/** Stops the engine, or one that is starting. Returns the process id of the one that was running. */
export async function stopEngine(host: Host): Promise<number | undefined> {
  if (!fs.existsSync(engineFolder(host))) return undefined;
  const [running] = runningEngines(host);
  fs.rmSync(ticketFile(host), { force: true });
  const release = await takeOver(host);
  if (!release) {
    throw new TackError(`The engine in ${engineFolder(host)} did not stop.`, {
      hint: 'It may run in a container or on a machine that shares this folder. Run `tack engine stop` there.',
    });
  }
  fs.rmSync(engineFolder(host, POINTER), { force: true });
  // One that is in the middle of a slow hook finishes it first.
  for (let waited = 0; waited < GRACE_MS && runningEngines(host).length > 0; waited += POLL_MS) await sleep(POLL_MS);
  removeDeadFolders(host);
  release();
  return running?.pid;
}

/** Call it holding the lock. What a killed engine leaves may include an event's payload. */
export function removeDeadFolders(host: Host): void {
  for (const entry of listFolder(engineFolder(host))) {
    const folder = engineFolder(host, entry.name);
    if (entry.isDirectory() && !isListening(folder)) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
