import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessItFails } from '../base/errors.ts';
import { isInside } from '../base/paths.ts';
import { signalProcess } from '../base/process.ts';
import type { ProcessId, Run } from './model.ts';

interface Process extends ProcessId {
  parent: number;
  group: number;
  /** Its working folder, once that has been read. */
  folder?: string;
}

const GRACE_MS = 2000;
const POLL_MS = 50;
const isLinux = process.platform === 'linux';

let boot: string | undefined;

function fromProc(pid: string): Process[] {
  const stat = unlessItFails(() => fs.readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const [state, parent, group, ...rest] = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? [];
  if (!stat || state === 'Z') return [];
  boot ??= unlessItFails(() => fs.readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').slice(0, 8));
  return [{ pid: Number(pid), parent: Number(parent), group: Number(group), started: `${boot}:${rest[16]}` }];
}

const listPids = () => fs.readdirSync('/proc').filter(Number);

/** All living processes, or one. Windows lists none. */
export function processTable(only?: number): Process[] {
  if (process.platform === 'win32') return [];
  if (isLinux) return (only ? [String(only)] : listPids()).flatMap(fromProc);
  const args = [only ? `-p${only}` : '-A', '-o', 'pid=,ppid=,pgid=,state=,lstart='];
  const listing = unlessItFails(() => execFileSync('/bin/ps', args, { encoding: 'utf8', env: { TZ: 'UTC' } })) ?? '';
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.+?) *$/gm)].map(([, pid, parent, group, time]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    started: time as string,
  }));
}

/**
 * For a look every second: the known processes, and those that have appeared since the last look. Any other belonged
 * to no run then, and cannot have joined one.
 */
export function newcomers(): (known: readonly ProcessId[]) => Process[] {
  let seen = new Set<string>();
  return (known) => {
    if (!isLinux) return processTable();
    for (const { pid } of known) seen.delete(String(pid));
    const all = listPids();
    const table = all.filter((pid) => !seen.has(pid)).flatMap(fromProc);
    seen = new Set(all);
    return table;
  };
}

let coming: Promise<Process[]> | undefined;
let readAt = 0;

/** A table that is read after this call. Runs that end together share one, since reading it holds up all others. */
export function nextTable(): Promise<Process[]> {
  coming ??= sleep(Math.max(0, readAt + POLL_MS - performance.now())).then(() => {
    coming = undefined;
    const table = processTable();
    readAt = performance.now();
    return table;
  });
  return coming;
}

export const identify = (pid: number): ProcessId => ({ pid, started: processTable(pid)[0]?.started ?? '' });

/** Those of the known processes that are alive, with their descendants and the groups that they lead. */
export function familyOf(known: readonly ProcessId[], table: readonly Process[]): ProcessId[] {
  const pids = new Set<number>();
  for (const { pid, started } of known) {
    const holder = table.find((row) => row.pid === pid);
    if (holder?.started === started) pids.add(pid);
  }
  for (const pid of pids) for (const row of table) if (row.parent === pid || row.group === pid) pids.add(row.pid);
  // A daemon that an agent's command happened to start is not that agent's.
  return table.filter(({ pid }) => pids.has(pid) && pid !== process.pid).map(({ pid, started }) => ({ pid, started }));
}

/** Processes that have lost their parent, but are still in the run's folder and carry its id. */
function strays({ id, cwd, worktree }: Run, table: readonly Process[]): ProcessId[] {
  if (!isLinux) return [];
  const root = worktree?.path ?? cwd;
  return table.filter((row) => {
    const { pid } = row;
    row.folder ??= unlessItFails(() => fs.readlinkSync(`/proc/${pid}/cwd`)) ?? '';
    if (!row.folder.startsWith(root) || !isInside(root, row.folder)) return false;
    return unlessItFails(() => `\0${fs.readFileSync(`/proc/${pid}/environ`, 'latin1')}`)?.includes(
      `\0TACK_RUN=${id}\0`,
    );
  });
}

/** Ends all that a run has started: first by asking, then by force. */
export async function endProcesses(run: Run, known: readonly ProcessId[]): Promise<void> {
  if (process.platform === 'win32') {
    for (const { pid } of known) unlessItFails(() => execFileSync('taskkill', ['/T', '/F', '/PID', String(pid)]));
    return;
  }
  let family = known;
  for (let waited = 0; waited < 3 * GRACE_MS; waited += POLL_MS) {
    const table = await nextTable();
    family = familyOf([...family, ...strays(run, table)], table);
    if (family.length === 0) return;
    const signal = waited >= GRACE_MS ? 'SIGKILL' : waited === 0 ? 'SIGTERM' : 0;
    for (const { pid } of family) signalProcess(pid, signal);
  }
}
