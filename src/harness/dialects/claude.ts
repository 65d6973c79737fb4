import { CLAUDE_TOOLS, CLOSING_EVENTS, OPENING_EVENTS } from '../claude-like.ts';
import { defineDialect, exitCodeIn } from '../dialect-kit.ts';
import { claudeDecision, claudeReply } from '../dialect-replies.ts';
import { numberAt, plainText, recordAt, textAt, tools } from '../dialect-tools.ts';

export default defineDialect({
  name: 'claude',
  timeoutUnit: 'seconds',
  windowsShell: 'sh',
  statusEvent: 'Status',
  events: {
    ...OPENING_EVENTS,
    PreToolUse: { kind: 'before-tool', matcher: '*', context: true, refuses: true, asks: true },
    // Nothing that follows a look at the files depends on our having seen its result.
    PostToolUse: {
      kind: 'after-tool',
      apart: { background: 'Read|Grep|Glob', mayLeave: 'Bash' },
      context: true,
      replaces: true,
    },
    PostToolUseFailure: { kind: 'after-tool', matcher: '*', context: true },
    PermissionRequest: { kind: 'waiting', matcher: '*' },
    Notification: { kind: 'waiting', unregistered: true },
    ...CLOSING_EVENTS,
    Status: { kind: 'status', unregistered: true },
  },
  tools: {
    ...CLAUDE_TOOLS,
    Monitor: (input, host) => tools.bash({ ...input, background: true }, host),
    TodoWrite: tools.plan,
    Task: tools.agent,
  },
  result(payload, call) {
    const error = textAt(payload, 'error');
    if (error !== undefined) {
      return { outcome: 'failure', exitCode: exitCodeIn(error, /^Exit code (\d+)/g), output: error };
    }
    const output = plainText(payload.tool_response);
    if (call.kind !== 'shell') return { outcome: 'success', output };
    const { interrupted, backgroundTaskId, returnCodeInterpretation } = recordAt(payload, 'tool_response');
    // The last is set when a non-zero exit was excused, as for grep without a match.
    if (call.background || interrupted || backgroundTaskId || returnCodeInterpretation) {
      return { outcome: 'unknown', output };
    }
    return { outcome: 'success', exitCode: 0, output };
  },
  reply(verdict, event) {
    if (event?.kind === 'status') return { stdout: verdict.notice ?? '', stderr: '', code: 0 };
    // It ignores a replacement that lacks the shape of the tool's own result.
    const output = verdict.output && { stdout: verdict.output, stderr: '', interrupted: false };
    return claudeReply({ ...verdict, output }, event);
  },
  isRefusal: ({ stdout, code }) => code === 2 || ['deny', 'ask'].includes(claudeDecision(stdout) ?? ''),
  usage(record) {
    if (record.subtype === 'compact_boundary') return { contextTokens: 0 };
    if (record.type === 'cost-state') return { costUsd: numberAt(record, 'totalCostUSD') };
    const { usage } = recordAt(record, 'message');
    if (!usage || record.isSidechain) return undefined;
    const parts = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];
    return { contextTokens: parts.reduce((sum, key) => sum + (numberAt(usage, key) ?? 0), 0) };
  },
});
