import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Environment } from '../../base/host.ts';

// A command is known as `GROUP.MARK`: its process group, and the value of this variable in all that it starts.
export const MARK = 'TACK_COMMAND';

/**
 * Kills the commands in `$live`. The mark finds what has left the group, on Linux. It looks again until nothing is left,
 * since a process may have forked meanwhile.
 */
const KILL = `for each in $live; do kill -9 "-\${each%.*}"; marks="$marks -e ${MARK}=\${each#*.}"; done
  for _ in 1 2 3 4 5 6 7 8 9; do
    [ "$marks" ] && found=$(grep -lsF $marks /proc/[0-9]*/environ)
    [ "$found" ] || break
    for file in $found; do file=\${file#/proc/}; kill -9 "\${file%/*}"; done
  done`;
/** Keeps the list of live commands until its input closes, which it does however we die. */
const REAP = `while read -r sign command; do
    rest=; for each in $live; do [ "$each" = "$command" ] || rest="$rest $each"; done
    live=$rest; [ "$sign" = - ] || live="$rest $command"
  done; ${KILL}`;

/** A command's first act, with the reaper's pipe as descriptor 3. It holds that open until then, so none is missed. */
export const ENLIST = `echo "+ $$.$${MARK}" >&3; exec 3>&- 2>&1;`;

const shell = (script: string, { PATH = '' }: Environment, live = '') =>
  spawn('/bin/sh', ['-c', script, 'tack-reaper'], {
    ...{ cwd: '/', env: { PATH: `/usr/bin:/bin:${PATH}`, live }, detached: true },
    stdio: ['pipe', 'ignore', 'ignore'],
  });

let pipe: Socket | undefined;

/** The pipe to one shell that outlives this process and ends its commands, so that none runs beside its next attempt. */
export function reaperPipe(env: Environment): Socket {
  if (pipe?.writable) return pipe;
  const reaper = shell(REAP, env);
  reaper.on('error', () => {}).unref();
  pipe = (reaper.stdin as Socket).on('error', () => {}).unref();
  return pipe;
}

/** Takes an ended command off the list. After a success there is no next attempt, so a server that it detached may stay. */
export async function dismiss(command: string, env: Environment, hasFailed: boolean): Promise<void> {
  if (hasFailed) await new Promise((done) => shell(KILL, env, command).on('close', done).on('error', done));
  // Commands that end together wake the reaper once.
  pipe?.cork();
  pipe?.write(`- ${command}\n`);
  setImmediate((corked) => corked?.uncork(), pipe);
}
