import { valueAt } from '../../base/json.ts';
import { isRecord } from '../../base/schema.ts';
import { replyFields } from '../dialect-replies.ts';
import { textAt } from '../dialect-tools.ts';
import type { EventKind, FileChange, HookEvent, ToolCall, Verdict } from '../events.ts';

// Plugins write their hooks for Claude Code. These translate, so that the same hooks run under every harness.

export interface PluginHook {
  event: string;
  matcher?: string;
  command: string;
  seconds?: number;
  /** Nothing waits for it or reads its reply. */
  background?: boolean;
}

const EVENTS: Partial<Record<EventKind, string>> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'after-tool': 'PostToolUse',
  waiting: 'Notification',
  'subagent-start': 'SubagentStart',
  'subagent-stop': 'SubagentStop',
  'before-compact': 'PreCompact',
  stop: 'Stop',
  'session-end': 'SessionEnd',
};
const FAILED_TOOL = 'PostToolUseFailure';

/** The command hooks of a parsed `hooks.json`, and a line for each hook that cannot run here. */
export function readPluginHooks(file: unknown): { hooks: PluginHook[]; unsupported: string[] } {
  const table = valueAt(file, ['hooks']) ?? file;
  const hooks: PluginHook[] = [];
  const unsupported: string[] = [];
  for (const [event, groups] of Object.entries(isRecord(table) ? table : {})) {
    for (const group of Array.isArray(groups) ? groups : []) {
      for (const hook of [valueAt(group, ['hooks']) ?? group].flat().filter(isRecord)) {
        const { command, args, timeout } = hook;
        if (typeof command !== 'string' || ![...Object.values(EVENTS), FAILED_TOOL].includes(event)) {
          unsupported.push(`a ${hook.type ?? 'command'} hook on ${event}`);
          continue;
        }
        const words = Array.isArray(args) && [command, ...args].map((word) => JSON.stringify(word));
        hooks.push({
          event,
          matcher: textAt(group, 'matcher'),
          command: words ? words.join(' ') : command,
          seconds: typeof timeout === 'number' ? timeout : undefined,
          background: hook.async === true || undefined,
        });
      }
    }
  }
  return { hooks, unsupported };
}

function changeInput(change: FileChange): [name: string, input: object][] {
  if (change.action === 'write') return [['Write', { file_path: change.path, content: change.content }]];
  const edits = change.action === 'edit' ? change.edits : [{ before: '', after: '' }];
  return edits.map(({ before, after }) => ['Edit', { file_path: change.path, old_string: before, new_string: after }]);
}

/** One patch or read of several files is several calls. */
function callsFor(call: ToolCall, harness: string): [name: string, input: object][] {
  if (harness === 'claude') return [[call.name, call.input]];
  if (call.kind === 'shell') return [['Bash', { command: call.command }]];
  if (call.kind === 'read') return call.paths.map((file) => ['Read', { file_path: file }]);
  if (call.kind === 'edit') return call.changes.flatMap(changeInput);
  if (call.kind === 'search') return [['Grep', { pattern: call.pattern, path: call.path }]];
  return [[call.kind === 'mcp' ? `mcp__${call.server}__${call.tool}` : call.name, call.input]];
}

export function pluginPayloads(event: HookEvent): Record<string, unknown>[] {
  const hasFailed = event.kind === 'after-tool' && event.result.outcome === 'failure';
  const payload = {
    session_id: event.conversation,
    transcript_path: event.transcript,
    cwd: event.cwd,
    hook_event_name: hasFailed ? FAILED_TOOL : EVENTS[event.kind],
    ...('source' in event && { source: event.source }),
    ...('prompt' in event && { prompt: event.prompt }),
    ...('message' in event && { message: event.message }),
    ...('continued' in event && { stop_hook_active: event.continued, last_assistant_message: event.lastMessage }),
    ...('result' in event &&
      (hasFailed ? { error: event.result.output } : { tool_response: { stdout: event.result.output } })),
  };
  if (event.kind !== 'before-tool' && event.kind !== 'after-tool') return [payload];
  return callsFor(event.call, event.harness).map(([name, input]) => ({
    ...payload,
    tool_name: name,
    tool_input: input,
    tool_use_id: event.call.id,
  }));
}

export function isPluginHookFor({ event, matcher }: PluginHook, payload: Record<string, unknown>): boolean {
  const subject = textAt(payload, 'tool_name', 'source');
  if (event !== payload.hook_event_name) return false;
  if (!matcher || matcher === '*' || subject === undefined) return true;
  return /^[\w|]+$/.test(matcher) ? matcher.split('|').includes(subject) : new RegExp(matcher).test(subject);
}

/** What a hook's exit code and output mean. An `allow` is dropped: a pack has no say over the user's permissions. */
export function pluginVerdict(
  hook: PluginHook,
  reply: { code: number | null; stdout: string; stderr: string },
): Verdict {
  const fields = replyFields(reply.stdout);
  const specific = fields.hookSpecificOutput;
  const isPlain = !reply.stdout.trimStart().startsWith('{') && /^(SessionStart|UserPromptSubmit)$/.test(hook.event);
  const messages = {
    context: isPlain ? reply.stdout.trim() : textAt(specific, 'additionalContext'),
    notice: textAt(fields, 'systemMessage'),
  };
  const permission = textAt(specific, 'permissionDecision');
  const isDenied = reply.code === 2 || fields.decision === 'block' || permission === 'deny';
  if (!isDenied && permission !== 'ask') return messages;
  const reason = textAt(specific, 'permissionDecisionReason') ?? textAt(fields, 'reason') ?? reply.stderr.trim();
  return { ...messages, decision: isDenied ? 'deny' : 'ask', reason };
}

/** The variables that plugins address their own files, their data and the project through. */
export function pluginVariables(root: string, data: string, project: string): Record<string, string> {
  return {
    CLAUDE_PLUGIN_ROOT: root,
    PLUGIN_ROOT: root,
    CLAUDE_PLUGIN_DATA: data,
    PLUGIN_DATA: data,
    CLAUDE_PROJECT_DIR: project,
  };
}
