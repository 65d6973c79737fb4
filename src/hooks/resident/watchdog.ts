import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { signalProcess } from '../../base/process.ts';
import { DEADLINE_SECONDS, SLOTS } from './protocol.ts';

// A plain shell's `read` has no timeout, but it ends when the pipe's last writer does. So one small process holds every
// slot's pipe open for as long as the engine shows signs of life, which spares each launcher a timer process of its own.

const BEAT_MS = 400;
const SCRIPT = `trap 'missed=0' CONT; missed=0
while [ $((missed += 1)) -le ${DEADLINE_SECONDS} ] && kill -0 $PPID && sleep 1; do :; done`;

/** Returns the way to stop it. `onGone` is called if it leaves first: no launcher waits for this engine any more. */
export function startWatchdog(folder: string, onGone: () => void): () => void {
  const pipes = SLOTS.map((name) => holdOpen(path.join(folder, name)));
  const watchdog = spawn('sh', ['-c', SCRIPT, 'tack-engine-watchdog'], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', ...pipes],
  });
  for (const pipe of pipes) fs.closeSync(pipe);
  watchdog.on('error', onGone).on('exit', onGone);
  setInterval(() => watchdog.kill('SIGCONT'), BEAT_MS);
  return () => {
    const isAlive = watchdog.exitCode === null && watchdog.signalCode === null;
    if (isAlive && watchdog.pid) signalProcess(-watchdog.pid, 'SIGKILL');
  };
}

/** For writing only, so that a reader can only be a launcher. Opening a pipe that way needs a reader for the moment. */
function holdOpen(pipe: string): number {
  const reader = fs.openSync(pipe, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const writer = fs.openSync(pipe, fs.constants.O_WRONLY);
  fs.closeSync(reader);
  return writer;
}
