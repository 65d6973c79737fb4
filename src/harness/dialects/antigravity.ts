import { defineDialect } from '../dialect-kit.ts';
import { jsonReply, replyFields } from '../dialect-replies.ts';
import { recordAt, type ToolReader, textAt, tools } from '../dialect-tools.ts';

const replacement = (chunk: unknown) => ({
  old_string: textAt(chunk, 'TargetContent'),
  new_string: textAt(chunk, 'ReplacementContent'),
});
const replace: ToolReader = (input, host) => {
  const chunks = Array.isArray(input.ReplacementChunks) ? input.ReplacementChunks : [input];
  return tools.edit({ path: input.TargetFile, edits: chunks.map(replacement) }, host);
};

export default defineDialect({
  name: 'antigravity',
  timeoutUnit: 'seconds',
  windowsShell: 'cmd',
  eventOnCommandLine: true,
  runsEveryLayer: true,
  events: {
    SessionStart: { kind: 'session-start', context: true },
    // There is no prompt event: a turn's first model call stands for one.
    FirstInvocation: { kind: 'prompt', context: true, unregistered: true },
    PreInvocation: { kind: 'before-model', context: true },
    PreToolUse: { kind: 'before-tool', matcher: '.*', refuses: true, asks: true },
    PostToolUse: { kind: 'after-tool', matcher: '.*' },
    Stop: { kind: 'stop', refuses: true },
  },
  tools: {
    run_command: (input, host) => tools.shell({ command: input.CommandLine, cwd: input.Cwd }, host),
    view_file: (input, host) => tools.read({ path: input.AbsolutePath }, host),
    write_to_file: (input, host) => tools.write({ path: input.TargetFile, content: input.CodeContent }, host),
    replace_file_content: replace,
    multi_replace_file_content: replace,
    grep_search: (input, host) => tools.search({ pattern: input.Query, path: input.SearchPath }, host),
    invoke_subagent: tools.agent,
  },
  reshape(payload, eventName = textAt(payload, 'hookEventName')) {
    const call = recordAt(payload, 'toolCall');
    const [workspace] = Array.isArray(payload.workspacePaths) ? payload.workspacePaths : [];
    const isFirst = eventName === 'PreInvocation' && !payload.invocationNum && payload.lastUserInput;
    return {
      hook_event_name: isFirst ? 'FirstInvocation' : eventName,
      session_id: payload.conversationId,
      // The hook itself starts in the folder that holds `hooks.json`.
      cwd: workspace ?? payload.cwd,
      model: payload.modelName,
      transcript_path: payload.transcriptPath,
      prompt: payload.lastUserInput,
      tool_name: call.name,
      tool_input: call.args,
      tool_use_id: call.id ?? payload.stepIdx?.toString(),
      error: payload.error,
    };
  },
  mcp({ tool_name: name, tool_input: input }) {
    if (name !== 'call_mcp_tool') return undefined;
    return { server: textAt(input, 'ServerName') ?? 'unknown', tool: textAt(input, 'ToolName') ?? 'unknown' };
  },
  // No output arrives, and no exit code.
  result(payload, call) {
    const output = textAt(payload, 'error') ?? '';
    return { outcome: output ? 'failure' : call.kind === 'shell' ? 'unknown' : 'success', output };
  },
  // One unknown key has a whole reply rejected.
  reply({ decision, reason, context }, event, eventName) {
    if ((event?.nativeName ?? eventName) === 'PreToolUse') {
      // A decision is required, and here "allow" only hands the call on to the usual permission check.
      return jsonReply({ decision: decision === 'ask' ? 'force_ask' : (decision ?? 'allow'), reason });
    }
    if (decision) return jsonReply({ decision: 'continue', reason });
    return context ? jsonReply({ injectSteps: [{ userMessage: context }] }) : { stdout: '{}\n', stderr: '', code: 0 };
  },
  shellPayload: (command, cwd, conversation = 'probe') => ({
    hookEventName: 'PreToolUse',
    conversationId: conversation,
    workspacePaths: [cwd],
    toolCall: { name: 'run_command', args: { CommandLine: command, Cwd: cwd } },
  }),
  isRefusal: ({ stdout, code }) => code !== 0 || replyFields(stdout).decision !== 'allow',
});
