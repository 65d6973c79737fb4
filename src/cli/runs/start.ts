import { text as readAll } from 'node:stream/consumers';
import { TackError, UsageError } from '../../base/errors.ts';
import { count, splitList } from '../../base/words.ts';
import { callDaemon } from '../../daemon/client.ts';
import { CAPABILITIES } from '../../queue/model.ts';
import type { Run, RunOptions } from '../../runs/model.ts';
import { refuseSecretFlags } from '../../runs/refuse-secrets.ts';
import { planRun, type RunPlan, submitRun } from '../../runs/start.ts';
import { dim, table } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { reportStart } from './follow.ts';

export interface RunFlags {
  harness?: string[];
  model?: string;
  wait?: boolean;
  from?: string;
  here?: boolean;
  in?: string;
  command?: string[];
  /** Another name for `command`. */
  allow?: string[];
  network?: boolean;
  readOnly?: boolean;
  unattended?: boolean;
  delegate?: boolean;
  profile?: string;
  with?: string[];
  without?: string[];
  timeout?: number;
  maxTokens?: number;
  maxCost?: number;
}

/** Flags that a child run takes from its parent. */
const OWN_TO_A_CHILD = ['harness', 'model', 'wait', 'json', 'dir', 'yes'];

function commandsOf({ command, allow }: RunFlags): string[] | undefined {
  const isCapability = (word: string) => CAPABILITIES.some((capability) => capability === word);
  const mistaken = allow?.find((value) => splitList(value).every(isCapability));
  if (mistaken === undefined) return allow ? [...(command ?? []), ...allow] : command;
  throw new UsageError(`--allow ${mistaken} is for tasks, schedules and routes. A run asks you for what it needs.`, {
    hint: 'To let it go ahead unasked, use --network or --command "<command>".',
  });
}

function optionsOf(task: string, flags: RunFlags): RunOptions {
  const { model, from, delegate, profile, network, readOnly } = flags;
  const variant = { profile, with: flags.with, without: flags.without };
  return {
    ...{ task, model, from, delegate },
    workspace: flags.here ? 'here' : flags.in ? { of: flags.in } : undefined,
    access: { commands: commandsOf(flags), network, readOnly },
    onRequest: flags.unattended ? 'deny' : 'ask',
    variant: Object.values(variant).some(Boolean) ? variant : undefined,
    limits: { timeoutMs: flags.timeout, tokens: flags.maxTokens, costUsd: flags.maxCost },
  };
}

function planText({ run, spec: { access, limits, onRequest } }: RunPlan): string {
  const bounds = [
    limits.timeoutMs && count(limits.timeoutMs / 60_000, 'minute'),
    limits.tokens && count(limits.tokens, 'token'),
    limits.costUsd && `$${limits.costUsd}`,
  ];
  const rows = {
    folder: run.cwd,
    branch: run.worktree && `${run.worktree.branch}, from ${run.worktree.base.slice(0, 12)}`,
    unasked: [access.readOnly ? 'reading' : 'edits in its folder', ...(access.commands ?? [])].join(', '),
    'the rest': onRequest === 'deny' ? 'refused' : 'waits for you',
    network: access.network !== undefined && (access.network ? 'open' : 'closed'),
    limits: bounds.filter(Boolean).join(', ') || 'none',
  };
  const given = Object.entries(rows).flatMap(([name, value]) => (value ? [[dim(name), value]] : []));
  return `Would start ${run.harness}:\n${table(given, '  ')}`;
}

/** Starts planned runs, or under `--dry-run` describes them. */
export async function carryOut(terminal: Terminal, plans: RunPlan[], wait = false): Promise<void> {
  if (terminal.dryRun) return terminal.result({ plans }, () => plans.map(planText).join('\n\n'));
  const started: Run[] = [];
  for (const plan of plans) started.push(await submitRun(terminal.host, plan));
  await reportStart(terminal, started, { wait });
}

/** What a run's own agent starts is a child of that run, with its access and limits. */
async function startChildren(terminal: Terminal, parent: string, task: string, flags: RunFlags): Promise<void> {
  if (Object.keys(flags).some((flag) => !OWN_TO_A_CHILD.includes(flag))) {
    throw new UsageError("A child run has its parent's access and limits.", {
      hint: 'Give only --harness, --model and --wait.',
    });
  }
  const started: Run[] = [];
  for (const harness of flags.harness ?? [undefined]) {
    started.push(await callDaemon(terminal.host, 'runs.delegate', { parent, task, harness, model: flags.model }));
  }
  await reportStart(terminal, started, { wait: flags.wait });
}

export async function start(terminal: Terminal, words: string[], flags: RunFlags): Promise<void> {
  const { host } = terminal;
  const task = words.join(' ') === '-' ? await readAll(process.stdin) : words.join(' ');
  refuseSecretFlags(flags);
  if (host.env.TACK_RUN) return startChildren(terminal, host.env.TACK_RUN, task, flags);
  const liftsLimit = [flags.timeout, flags.maxTokens, flags.maxCost].includes(0);
  if (terminal.underAgent && (commandsOf(flags) || flags.network || liftsLimit)) {
    throw new TackError('Only a person can give a run more access than usual, or lift its limits.', {
      hint: 'Start it without that, or ask the user to run this command in a separate terminal.',
    });
  }
  const harnesses = flags.harness ?? [undefined];
  const shapesWorktree = harnesses.length > 1 || flags.from || flags.profile || flags.with || flags.without;
  if ((flags.here && flags.in) || ((flags.here || flags.in) && shapesWorktree)) {
    throw new UsageError(`--${flags.here ? 'here' : 'in'} is for one agent, in that folder as it is.`, {
      hint: 'Leave it out to give each run a worktree of its own.',
    });
  }
  const plans = await Promise.all(
    harnesses.map((spelled) => {
      // A model's own name may hold a colon too.
      const [harness, ...model] = spelled?.split(':') ?? [];
      return planRun(host, { ...optionsOf(task, flags), harness, model: model.join(':') || flags.model });
    }),
  );
  if (plans.length > 1) for (const { run } of plans) run.group = plans[0]?.run.id;
  await carryOut(terminal, plans, flags.wait);
}
