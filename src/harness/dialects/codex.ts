import { defineDialect, exitCodeIn } from '../dialect-kit.ts';
import { claudeDecision, claudeReply, outputAsRefusal } from '../dialect-replies.ts';
import { numberAt, plainText, recordAt, tools } from '../dialect-tools.ts';

export default defineDialect({
  name: 'codex',
  timeoutUnit: 'seconds',
  runsEveryLayer: true,
  events: {
    SessionStart: { kind: 'session-start', context: true },
    UserPromptSubmit: { kind: 'prompt', context: true, refuses: true },
    // It parses "ask", and then runs the tool.
    PreToolUse: { kind: 'before-tool', matcher: '*', context: true, refuses: true },
    PostToolUse: { kind: 'after-tool', matcher: '*', context: true, replaces: true },
    PermissionRequest: { kind: 'waiting', matcher: '*' },
    SubagentStart: { kind: 'subagent-start' },
    SubagentStop: { kind: 'subagent-stop', refuses: true },
    PreCompact: { kind: 'before-compact' },
    Stop: { kind: 'stop', refuses: true },
    SessionEnd: { kind: 'session-end', seconds: 3 },
  },
  tools: {
    Bash: tools.shell,
    apply_patch: tools.patch,
    update_plan: tools.plan,
    view_image: tools.read,
    spawn_agent: tools.agent,
    collaborationspawn_agent: tools.agent,
  },
  result(payload, call) {
    const output = plainText(payload.tool_response);
    if (call.kind === 'mcp') {
      return { outcome: recordAt(payload, 'tool_response').isError ? 'failure' : 'success', output };
    }
    // Only a patch's result carries an exit code. In a command's, such a line is the command's own output.
    const exitCode = call.kind === 'edit' ? exitCodeIn(output, /^Exit code: (\d+)/g) : undefined;
    return { outcome: exitCode === undefined ? 'unknown' : exitCode === 0 ? 'success' : 'failure', output };
  },
  reply: (verdict, event) => claudeReply(outputAsRefusal(verdict), event),
  isRefusal: ({ stdout, stderr, code }) =>
    code === 2 ? stderr.trim() !== '' : code === 0 && claudeDecision(stdout) === 'deny',
  usage({ payload }) {
    const info = recordAt(payload, 'info');
    const contextTokens = numberAt(info.last_token_usage, 'total_tokens');
    if (contextTokens === undefined) return undefined;
    return { contextTokens, contextWindow: numberAt(info, 'model_context_window') };
  },
});
