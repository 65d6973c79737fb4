import { unlessItFails } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { readInput, write } from '../base/stdio.ts';
import type { Dialect } from '../harness/dialect.ts';
import { answer } from './engine.ts';
import { ensureEngine } from './resident/start.ts';
import { storeEvents } from './upkeep.ts';

/** `tack hook`: judges the event on standard input in this process. */
export async function answerOnce(host: Host, dialect: Dialect, eventName?: string): Promise<void> {
  // The launcher sets this to `start`, or to the process id of an engine that left it without an answer.
  const { TACK_LAUNCHER: launcher, ...env } = host.env;
  const silent = launcher === 'start' ? undefined : launcher;
  const result = await answer({
    dialect,
    eventName,
    input: readInput(),
    host: { ...host, env },
    takenOver: !!silent,
    isOneShot: true,
  });
  unlessItFails(() => write(1, result.reply.stdout));
  unlessItFails(() => write(2, result.reply.stderr));
  process.exitCode = result.reply.code;
  await result.finish?.();
  if (launcher && env.TACK_PROBE !== '1' && env.TACK_ENGINE !== 'off') {
    try {
      ensureEngine(host, silent);
    } catch {
      // Hooks work without an engine, and `answer` has reported a data folder that cannot be written.
    }
  }
  // Opening the database takes longer than the rest of an event, so it is left for the end of a turn.
  if (result.finish && (result.event?.kind === 'stop' || result.event?.kind === 'session-end'))
    storeEvents(host, result);
}
