import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../base/host.ts';
import type { ProcessId, Run } from './model.ts';
import { endProcesses, familyOf, identify, processTable } from './processes.ts';
import type { Recorder } from './recorder.ts';

const MAX_LOG_LINES = 2000;
const TAIL_LINES = 5;
const DRAIN_MS = 300;

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** How it ended, in words; `undefined` for exit 0. */
  exited: Promise<string | undefined>;
  /** The last lines that it logged. */
  tail: string[];
}

/** The processes of one run. They are stored as they are seen, so that they can be ended after the daemon is killed. */
export class Children {
  readonly #run: Run;
  readonly #recorder: Recorder;
  #known: ProcessId[] = [];
  #logged = 0;

  constructor(run: Run, recorder: Recorder) {
    this.#run = run;
    this.#recorder = recorder;
  }

  /** Without `args`, the program is a line for the shell, and all that it prints is logged. */
  start(host: Host, program: string, args?: string[]): Child {
    const options = { cwd: host.cwd, env: host.env, detached: host.platform !== 'win32', windowsHide: true };
    const child = spawn(program, args ?? [], { ...options, shell: !args });
    const tail: string[] = [];
    child.stdin.on('error', () => {});
    if (child.pid) this.#remember([identify(child.pid), ...this.#known]);
    for (const input of args ? [child.stderr] : [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        if (line.trim() === '') return;
        if (tail.push(line) > TAIL_LINES) tail.shift();
        if (this.#logged++ < MAX_LOG_LINES) this.#recorder.add({ kind: 'log', text: line });
      });
    }
    const exited = new Promise<string | undefined>((resolve) => {
      child.on('error', (error) => resolve(`could not be started (${error.message})`));
      child.on('exit', async (code, signal) => {
        // Something that it left running may hold its output open.
        await Promise.race([new Promise((closed) => child.once('close', closed)), sleep(DRAIN_MS)]);
        resolve(signal ? `was killed by ${signal}` : code ? `exited with ${code}` : undefined);
      });
    });
    return { process: child, exited, tail };
  }

  get known(): readonly ProcessId[] {
    return this.#known;
  }

  /** Notes descendants while they can still be traced to their parents. */
  survey(table = processTable()): void {
    const family = familyOf(this.#known, table);
    if (family.some(({ pid }) => !this.#known.some((known) => known.pid === pid))) this.#remember(family);
  }

  async end(): Promise<void> {
    if (this.#known.length > 0) await endProcesses(this.#run, this.#known);
  }

  #remember(processes: ProcessId[]): void {
    this.#known = processes;
    this.#recorder.update({ processes });
  }
}
