import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makePrivateFolder, readText, writePrivate } from '../../base/files.ts';
import type { Host } from '../../base/host.ts';
import { packagePath } from '../../base/paths.ts';
import { runProgram } from '../../base/process.ts';
import { dialects, findDialect } from '../../harness/dialect.ts';
import { type Answer, answer } from '../engine.ts';
import { launcherPath, writeLauncher } from '../launcher.ts';
import { closeLog } from '../log/log.ts';
import { storeEvents } from '../upkeep.ts';
import { describeThisEngine, removeDeadFolders, takeOver } from './control.ts';
import { Mailboxes } from './mailboxes.ts';
import { engineFolder, POINTER, SLOTS } from './protocol.ts';
import { recentSettings } from './recent-settings.ts';
import { Slot } from './slot.ts';
import { ticketFile } from './start.ts';
import { startWatchdog } from './watchdog.ts';

const IDLE_MS = 10 * 60_000;
const TIDY_MS = 100;
const WATCH_MS = 5000;
/** A leak in some hook must not grow without end: past this the engine makes way for a new one. */
const MAX_RSS_BYTES = 400 * 1024 * 1024;

/** Changes when tackroom is upgraded, rebuilt or removed. */
function buildStamp(): string {
  const stats = fs.statSync(packagePath('dist/cli/tack.cjs'), { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.ctimeMs}`;
}

/** Becomes this user's engine, until it has been idle for `idleMs`, is replaced, or is told to stop. */
export async function serve(host: Host, idleMs = IDLE_MS): Promise<void> {
  const pointer = engineFolder(host, POINTER);
  const isWanted = () => fs.existsSync(ticketFile(host)) && !fs.existsSync(pointer);
  const build = buildStamp();
  const release = await takeOver(host, isWanted);
  if (!release || !isWanted() || fs.statSync(engineFolder(host)).uid !== process.getuid?.()) return;
  fs.chmodSync(engineFolder(host), 0o700);
  removeDeadFolders(host);
  const folder = engineFolder(host, String(process.pid));
  makePrivateFolder(folder);
  if ((await runProgram(host, 'mkfifo', ['-m', '600', 'calls', ...SLOTS], { cwd: folder })).code !== 0) return;
  if (fs.existsSync(launcherPath(host))) writeLauncher(host);
  await warmUp(host);

  const working = new Map<string, Slot>();
  const answered = new Map<string, Slot>();
  let unfinished = 0;
  let lastCall = host.now();
  let latest: Answer | undefined;
  let isTidyDue = false;
  let retired = false;

  const freeSlots = () => {
    for (const [name, slot] of answered) if (!slot.isWaiting && answered.delete(name)) slot.free();
  };
  const tidy = () => {
    isTidyDue = false;
    freeSlots();
    if (!storeEvents(host, latest) || answered.size > 0) tidySoon();
  };
  const tidySoon = () => {
    if (!isTidyDue) setTimeout(tidy, TIDY_MS);
    isTidyDue = true;
  };

  const finish = (result: Answer | undefined) => {
    const finishing = result?.finish?.();
    if (finishing) latest = result;
    lastCall = host.now();
    tidySoon();
    void Promise.resolve(finishing).then(() => unfinished--);
  };
  const mailboxes = new Mailboxes(folder, async (call) => {
    unfinished++;
    finish(await answer(call));
  });

  async function take(name: string): Promise<void> {
    const slot = new Slot(folder, name);
    let result: Answer | undefined;
    working.set(name, slot);
    unfinished++;
    try {
      const { parent, harness = '', ...sent } = slot.read(host);
      const dialect = findDialect(harness);
      const call = dialect && { dialect, ...sent, settingsOf: recentSettings };
      await mailboxes.catchUp(parent);
      if (buildStamp() !== build) void retire();
      // A launcher that stopped waiting has judged the event itself.
      if (call && !retired && slot.isWaiting) {
        result = await answer(call);
        mailboxes.follow(parent, result);
        slot.reply(result.reply);
        mailboxes.offer(parent, call, result);
      } else slot.say('self');
    } catch {
      slot.say('self');
    }
    working.delete(name);
    finish(result);
    if (answered.size >= SLOTS.length / 8) freeSlots();
    answered.set(name, slot);
  }

  async function retire(): Promise<void> {
    if (retired) return;
    retired = true;
    if (readText(pointer)?.trim() === String(process.pid)) fs.rmSync(pointer, { force: true });
    release?.();
    // Launchers that read the pointer a moment ago are still on their way.
    const giveUp = host.now() + IDLE_MS;
    do {
      await sleep(50);
      mailboxes.empty();
    } while ((unfinished > 0 || [...answered.values()].some((slot) => slot.isWaiting)) && host.now() < giveUp);
    if (fs.existsSync(folder)) storeEvents(host, latest);
    closeLog();
    stopWatchdog();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    process.exit();
  }

  function watch(): void {
    const isReplaced = readText(pointer)?.trim() !== String(process.pid) || buildStamp() !== build;
    const isIdle = unfinished === 0 && host.now() - lastCall >= idleMs;
    if (isReplaced || isIdle || process.memoryUsage.rss() > MAX_RSS_BYTES) void retire();
    for (const name of SLOTS) {
      const slot = new Slot(folder, name);
      if (!working.has(name) && !answered.has(name) && slot.isAbandoned(host.now())) slot.free();
    }
  }

  const stopWatchdog = startWatchdog(folder, retire);
  process.on('SIGTERM', retire).on('SIGINT', retire);
  // A stray failure in one hook's leftover work is no reason to drop every other agent's calls.
  process.on('uncaughtException', (error) => latest?.warnLater?.(error));
  const fd = fs.openSync(path.join(folder, 'calls'), fs.constants.O_RDWR | fs.constants.O_NONBLOCK);
  // Each line is far shorter than a pipe's atomic write, so a read never ends inside one.
  const buffer = Buffer.alloc(65_536);
  const callback = (size: number) => {
    for (const name of buffer.toString('latin1', 0, size).split('\n')) if (SLOTS.includes(name)) void take(name);
    return true;
  };
  // `onread` skips the stream around the pipe.
  new net.Socket({ fd, writable: false, onread: { buffer, callback } } as net.SocketConstructorOpts);
  setInterval(watch, Math.min(WATCH_MS, idleMs));
  describeThisEngine(host);
  writePrivate(pointer, `${process.pid}\n`);
  fs.rmSync(ticketFile(host), { force: true });
  tidySoon();
}

/** Loads and compiles the guards now, so that the first agent to call does not wait for it. */
async function warmUp(host: Host): Promise<void> {
  const [dialect] = dialects;
  if (!dialect) return;
  const input = JSON.stringify(dialect.shellPayload('cd . && ls -l | head', engineFolder(host)));
  await answer({ dialect, input, host: { ...host, env: { ...host.env, TACK_PROBE: '1' } } });
}
