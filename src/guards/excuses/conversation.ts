import { readTurn } from '../../checkpoints/turn-state.ts';
import type { EventOf } from '../../harness/events.ts';
import type { HookContext } from '../../hooks/hook.ts';
import { type CommandRun, commandRuns, restoresFiles, wasRunning } from '../../hooks/log/command-runs.ts';
import { commandsOf } from '../../hooks/shell-commands.ts';
import { statOf } from '../../safety/disk.ts';
import type { Surroundings } from '../../safety/guard/types.ts';
import type { Command } from '../../safety/shell/index.ts';
import { Orders } from '../orders/index.ts';
import { latestOrder } from '../orders/own-words.ts';
import { loadGuardSettings } from '../settings.ts';

const LAST_EVENTS = 800;
/** Nobody saves a file within so short a call by chance. */
const BRIEF_MS = 10_000;
/** A longer call may have been waiting at a permission prompt, while its user worked. */
const LONG_MS = 120_000;
const REWRITES =
  /fmt|format|fix|write|lint|gen|new|create|init|install|add|update|upgrade|remove|require|tidy|migrat|codemod|convert|build|scaffold|make:|black|isort|rubocop|pint|spotless|\bsed\b|\s-u\b/i;
/** The log's mark for a password has a space in it, and would read as two arguments. */
export const REDACTED = /\[redacted [\w-]+\]/g;
const FAILED = /already (?:exists|in use)|AlreadyExists|^\W*(?:\S+: )?(?:error|fatal)\b|cannot re-use/im;
const CLASH = /already exists|duplicate column|already an object/i;
const HIDES_ERRORS = /\|\||[2&]> ?\/dev\/null|null 2>&1/;

/** A command of the agent's that ran without a sign of failure. */
export interface Done {
  command: Command;
  output: string;
  at: number;
}

/** What the log says of a conversation. It is read only when a guard is about to refuse. */
export class Conversation {
  readonly event: EventOf<'before-tool'>;
  readonly context: HookContext;
  readonly authorship: Surroundings['authorship'];
  /** The command line that is being judged. */
  readonly line: string;
  readonly orders: Orders;
  /** The working tree, while this turn has a checkpoint of it. */
  readonly root: string | undefined;
  readonly startedAt: number;
  readonly #runs: CommandRun[];
  readonly #results;

  /** The turn's checkpoint may still be under way at its first call. */
  static async read(event: EventOf<'before-tool'>, context: HookContext, authorship: Surroundings['authorship']) {
    const turn = readTurn(context);
    if (turn?.stage === 'starting' && !context.state.fault) {
      const { checkpointTurn, inTime } = await import('../../checkpoints/on-event.ts');
      await inTime(context, checkpointTurn(event, context, turn));
    }
    return new Conversation(event, context, authorship);
  }

  private constructor(event: EventOf<'before-tool'>, context: HookContext, authorship: Surroundings['authorship']) {
    const turn = readTurn(context);
    const events = context.history({ tools: ['shell'], limit: LAST_EVENTS });
    this.event = event;
    this.context = context;
    this.line = event.call.kind === 'shell' ? event.call.command : '';
    this.authorship = authorship;
    this.orders = new Orders(latestOrder(context));
    this.root = turn?.stage === 'open' ? turn.root : undefined;
    this.startedAt = turn?.at ?? context.history({ kinds: ['prompt'], limit: 1 })[0]?.at ?? context.host.now();
    this.#results = events.filter(({ kind }) => kind === 'after-tool');
    this.#runs = commandRuns(events, context.host).map((run) => {
      let commands: Command[] | undefined;
      return { ...run, commands: () => (commands ??= run.commands()) };
    });
  }

  settings = () => loadGuardSettings(this.context.config, this.context.warn);

  /** The agent's call that was running at a time, which git gives in whole seconds. */
  runsAround(time: number, slackMs = 0): CommandRun[] {
    return this.#runs.filter((run) => wasRunning({ ...run, from: run.from && run.from - slackMs }, Math.floor(time)));
  }

  /** Whether a program of the agent's wrote the file last, as a formatter or a package manager does. */
  wasRewritten(file: string): boolean {
    const { mtimeMs = 0, birthtimeMs = 0 } = statOf(file, false) ?? {};
    return this.runsAround(mtimeMs).some(({ from = 0, to, commands }) => {
      const rewrites = ({ name, args }: Command) => REWRITES.test([name, ...args.slice(0, 8)].join(' '));
      const bringsBack = (command: Command) =>
        restoresFiles(command) && /^(?:stash|reset)$/.test(command.args[0] ?? '');
      const limit = birthtimeMs >= from || commands().some(rewrites) ? LONG_MS : BRIEF_MS;
      return !commands().some(bringsBack) && to - from < limit;
    });
  }

  /** Whether the file came into being in this turn, and not by a move. */
  isBornHere(file: string): boolean {
    const born = statOf(file, false)?.birthtimeMs ?? 0;
    const moves = ({ commands }: CommandRun) => commands().some(({ name }) => name === 'mv');
    return this.authorship(file) === 'made' || (born >= this.startedAt && !this.runsAround(born).some(moves));
  }

  /** Whether or not it worked. */
  hasRun = (pattern: RegExp) => this.#results.some(({ text = '' }) => pattern.test(text));

  /** Whether a command has failed because something of this name was there before. */
  hasClashedWith = (name: string) =>
    this.#results.some(({ output = '' }) =>
      output.split('\n').some((line) => CLASH.test(line) && line.toLowerCase().includes(name)),
    );

  /** `clue` spares parsing the lines that cannot matter. One that hides its errors proves nothing. */
  done(clue: RegExp): Done[] {
    return this.#results.flatMap(({ text = '', cwd, output = '', outcome, at }) => {
      if (!clue.test(text) || outcome === 'failure' || FAILED.test(output) || HIDES_ERRORS.test(text)) return [];
      const commands = commandsOf({ command: text.replace(REDACTED, 'x'), cwd }, this.context.host);
      return commands.map((command) => ({ command, output, at }));
    });
  }
}
