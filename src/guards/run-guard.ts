import { upFrom } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { requestCheckpoint } from '../checkpoints/request.ts';
import type { EventOf, ToolCall, Verdict } from '../harness/events.ts';
import type { HookContext } from '../hooks/hook.ts';
import { statOf } from '../safety/disk.ts';
import type { Authorship } from '../safety/guard/types.ts';
import { findingsOf, type GuardId } from './checks.ts';
import type { Conversation } from './excuses/conversation.ts';
import { type Caller, type Inspection, inspect } from './inspection.ts';

const MAX_RECORDED = 50;

const inspections = new WeakMap<ToolCall, Promise<Inspection>>();

const keyOf = (file: string) => `shell-guard.author:${file}`;
const copyKeyOf = (file: string) => `secret-guard.copy:${file}`;

/** The commands that the guards found in a call, scripts included. None where no guard has looked at it. */
export const commandsSeenIn = async (call: ToolCall) => (await inspections.get(call))?.analysis.commands;

export async function runGuard(
  guard: GuardId,
  event: EventOf<'before-tool'>,
  context: HookContext,
): Promise<Verdict | undefined> {
  const { call } = event;
  const isFirst = !inspections.has(call);
  if (isFirst) inspections.set(call, inspect(call, callerOf(event, context)));
  const inspection = await (inspections.get(call) as Promise<Inspection>);
  if (isFirst && inspection.changes.length > 0) recordAuthorship(inspection, context);
  const findings = await findingsOf(guard, inspection);
  if (findings.length === 0) return undefined;
  if (guard === 'shell-guard')
    requestCheckpoint(
      event,
      findings.flatMap(({ paths = [] }) => paths),
    );
  if (guard === 'secret-guard') for (const { rule, detail } of findings) context.audit('secret', `${rule}: ${detail}`);
  return (await import('./refuse.ts')).refuse(findings, call, context);
}

const excuses = () => import('./excuses/index.ts');

function callerOf(event: EventOf<'before-tool'>, context: HookContext): Caller {
  const authorship = (file: string) => context.state.get(keyOf(file), is.oneOf('made', 'edited'));
  let conversation: Promise<Conversation> | undefined;
  const talk = () =>
    (conversation ??= excuses().then(({ Conversation }) => Conversation.read(event, context, authorship)));
  return {
    ...context,
    authorship,
    originOf: (file) => context.state.get(copyKeyOf(file), is.string),
    ownOutput: (files) => import('./own-output.ts').then(({ ownOutput }) => ownOutput(files, context)).catch(() => []),
    // A log or a checkpoint that cannot be read must not turn a refusal into a pass.
    prompt: () =>
      talk().then(
        ({ prompt }) => prompt,
        () => '',
      ),
    expendable: (files, how) =>
      talk()
        .then(async (read) => (await excuses()).expendable(files, how, read))
        .catch(() => []),
    isExcused: (finding, command, scene) =>
      talk()
        .then(async (read) => (await excuses()).isExcused(finding, command, scene, read))
        .catch(() => false),
  };
}

/** Remembers which files the agent makes or edits, so that it may tidy up and rewrite its own work unasked. */
function recordAuthorship({ call, changes, analysis, authorship, copies }: Inspection, context: HookContext): void {
  for (const [copy, origin] of [...copies].slice(0, MAX_RECORDED)) context.state.set(copyKeyOf(copy), origin);
  // A file that is moved keeps its worth, and lends it to the folder that it lands in.
  const moves =
    call.kind === 'shell'
      ? analysis.commands.some(({ name }) => name === 'mv')
      : changes.some(({ action }) => action === 'remove');
  const written = changes.slice(0, MAX_RECORDED).filter(({ action }) => action === 'write' || action === 'create');
  const records = written.flatMap(({ path, action }): [string, Authorship][] => {
    if (moves)
      return [...upFrom(path)].filter((folder) => authorship(folder) === 'made').map((folder) => [folder, 'edited']);
    if (!statOf(path, false)) return [[path, 'made']];
    return action === 'write' && !authorship(path) ? [[path, 'edited']] : [];
  });
  context.later(() => {
    if (context.decision === undefined) for (const [file, record] of records) context.state.set(keyOf(file), record);
  });
}
