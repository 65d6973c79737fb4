import { CLAUDE_TOOLS, CLOSING_EVENTS, OPENING_EVENTS } from '../claude-like.ts';
import { defineDialect } from '../dialect-kit.ts';
import { claudeDecision, claudeReply } from '../dialect-replies.ts';
import { numberAt, plainText, recordAt, textAt } from '../dialect-tools.ts';
import { byExitCode } from '../tool-results.ts';

export default defineDialect({
  name: 'codebuddy',
  timeoutUnit: 'seconds',
  windowsShell: 'sh',
  events: {
    ...OPENING_EVENTS,
    // Headless, "ask" loses its reason, which leaves the agent with no way forward.
    PreToolUse: { kind: 'before-tool', matcher: '*', refuses: true },
    PostToolUse: { kind: 'after-tool', matcher: '*', context: true, replaces: true },
    PostToolUseFailure: { kind: 'after-tool', matcher: '*' },
    Notification: { kind: 'waiting' },
    ...CLOSING_EVENTS,
  },
  tools: CLAUDE_TOOLS,
  reshape(payload) {
    // A wrapper: the call inside it fires its own events.
    if (payload.tool_name === 'DeferExecuteTool') return undefined;
    const isReplay = payload.is_internal_continuation || textAt(payload, 'prompt')?.startsWith('Stop hook feedback:');
    return isReplay ? undefined : payload;
  },
  result(payload, call) {
    const response = recordAt(payload, 'tool_response');
    const output = textAt(payload, 'error') ?? plainText(payload.tool_response);
    if (call.kind === 'shell' && !payload.error) return byExitCode(call, numberAt(response, 'exitCode'), output);
    return { outcome: payload.error || response.is_error ? 'failure' : 'success', output };
  },
  reply: claudeReply,
  isRefusal: ({ stdout, code }) => code === 2 || ['deny', 'ask'].includes(claudeDecision(stdout) ?? ''),
});
