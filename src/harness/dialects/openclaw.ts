import { defineDialect } from '../dialect-kit.ts';
import { jsonReply, replyFields } from '../dialect-replies.ts';
import { numberAt, plainText, recordAt, textAt, tools } from '../dialect-tools.ts';
import { byExitCode } from '../tool-results.ts';

// Our plugin sends each handler's arguments as `{ hook, event, ctx }`, with the workspace as `cwd`, and acts on the
// verdict as it is.
export default defineDialect({
  name: 'openclaw',
  timeoutUnit: 'milliseconds',
  windowsShell: 'cmd',
  events: {
    session_start: { kind: 'session-start' },
    before_prompt_build: { kind: 'prompt', context: true },
    before_tool_call: { kind: 'before-tool', refuses: true },
    after_tool_call: { kind: 'after-tool', context: true },
    before_compaction: { kind: 'before-compact' },
    // Obeyed only in a turn that has had no side effects.
    before_agent_finalize: { kind: 'stop', refuses: true },
    session_end: { kind: 'session-end', seconds: 2 },
  },
  tools: {
    exec: tools.shell,
    read: tools.read,
    write: tools.write,
    edit: tools.edit,
    apply_patch: tools.patch,
    sessions_spawn: (input) => ({
      kind: 'agent',
      agent: textAt(input, 'agentId') ?? '',
      prompt: textAt(input, 'task') ?? '',
    }),
  },
  reshape(payload) {
    const [event, ctx] = [recordAt(payload, 'event'), recordAt(payload, 'ctx')];
    // A wrapper. The call inside it is announced by itself, but its result comes only through the wrapper.
    const inner = event.toolName === 'tool_call' ? recordAt(event, 'params') : undefined;
    if (inner && payload.hook === 'before_tool_call') return undefined;
    return {
      ...event,
      hook_event_name: payload.hook,
      session_id: ctx.sessionId ?? event.sessionId ?? ctx.sessionKey,
      cwd: ctx.workspaceDir ?? event.cwd ?? payload.cwd,
      model: ctx.modelId,
      timestamp: ctx.runId,
      source: event.resumedFrom ? 'resume' : 'startup',
      tool_name: inner ? textAt(inner, 'id')?.replace(/.*:/, '') : event.toolName,
      tool_input: inner ? inner.args : event.params,
      tool_use_id: event.toolCallId,
      stop_hook_active: event.stopHookActive,
      last_assistant_message: event.lastAssistantMessage,
    };
  },
  mcp(payload) {
    const [, server, tool] = /^(?:mcp__)?(.+?)__(.+)$/.exec(textAt(payload, 'tool_name') ?? '') ?? [];
    return server && tool ? { server, tool } : undefined;
  },
  result(payload, call) {
    const output = plainText(payload.result) || plainText(payload.error);
    const exitCode = numberAt(recordAt(payload, 'result').details, 'exitCode');
    if (payload.error || payload.isError) return { outcome: 'failure', exitCode, output };
    return call.kind === 'shell' ? byExitCode(call, exitCode, output) : { outcome: 'success', output };
  },
  reply: (verdict) => jsonReply(verdict),
  shellPayload: (command, cwd, conversation = 'probe') => ({
    hook: 'before_tool_call',
    event: { toolName: 'exec', params: { command } },
    ctx: { sessionId: conversation },
    cwd,
  }),
  isRefusal: ({ stdout }) => replyFields(stdout).decision === 'deny',
});
