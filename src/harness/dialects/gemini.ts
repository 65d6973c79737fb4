import { defineDialect, exitCodeIn } from '../dialect-kit.ts';
import { jsonReply, outputAsRefusal, replyFields } from '../dialect-replies.ts';
import { numberAt, plainText, recordAt, textAt, tools } from '../dialect-tools.ts';

const CONTEXT_WINDOW = 1_048_576;

export default defineDialect({
  name: 'gemini',
  timeoutUnit: 'milliseconds',
  events: {
    // Headless, context here is put in front of the prompt, and a `/command` is then no longer one. So it waits.
    SessionStart: { kind: 'session-start' },
    BeforeAgent: { kind: 'prompt', context: true, refuses: true },
    // "ask" hangs a headless run, and nothing in the payload tells one from an interactive session.
    BeforeTool: { kind: 'before-tool', matcher: '*', refuses: true },
    AfterTool: { kind: 'after-tool', matcher: '*', context: true, replaces: true },
    Notification: { kind: 'waiting' },
    PreCompress: { kind: 'before-compact', matcher: 'manual' },
    AfterAgent: { kind: 'stop', refuses: true },
    SessionEnd: { kind: 'session-end', seconds: 5 },
  },
  tools: {
    run_shell_command: tools.shell,
    read_file: tools.read,
    read_many_files: tools.read,
    write_file: tools.write,
    replace: tools.edit,
    grep_search: tools.search,
    search_file_content: tools.search,
    glob: tools.search,
    write_todos: tools.plan,
    activate_skill: tools.skill,
    invoke_agent: tools.agent,
  },
  reshape(payload) {
    // This fires before every model call, whether or not anything is compressed.
    if (payload.hook_event_name === 'PreCompress' && payload.trigger === 'auto') return undefined;
    const prompt = textAt(payload, 'prompt')?.replace(/^(?:<hook_context>[\s\S]*?<\/hook_context>\s*)+/, '');
    return { ...payload, prompt };
  },
  mcp({ mcp_context: context }) {
    const [server, tool] = [textAt(context, 'server_name'), textAt(context, 'tool_name')];
    return server && tool ? { server, tool } : undefined;
  },
  result(payload, call) {
    const { llmContent, error } = recordAt(payload, 'tool_response');
    const output = plainText(error ?? llmContent).replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
    if (error) return { outcome: 'failure', output };
    if (call.kind !== 'shell') return { outcome: 'success', output };
    const exitCode = exitCodeIn(output, /^Exit Code: (\d+)$/gm);
    const own = output.replace(/^Output: |\n(?:Exit Code|Process Group PGID): \d+$/gm, '');
    if (exitCode) return { outcome: 'failure', exitCode, output: own };
    // A command that was cancelled, killed or left running has no exit code either.
    const ended = output.startsWith('Output: ') && !call.background && !/^(?:Signal|Error): /m.test(output);
    return ended ? { outcome: 'success', exitCode: 0, output: own } : { outcome: 'unknown', output: own };
  },
  reply(verdict, event) {
    const { decision, reason, context, notice } = outputAsRefusal(verdict);
    return jsonReply({
      decision,
      reason,
      hookSpecificOutput: context && { hookEventName: event?.nativeName, additionalContext: context },
      systemMessage: notice,
    });
  },
  isRefusal: ({ stdout, stderr, code }) =>
    ['deny', 'block'].includes(textAt(replyFields(stdout), 'decision') ?? '') ||
    ((code ?? 0) > 1 && `${stdout}${stderr}`.trim() !== ''),
  usage({ tokens }) {
    const contextTokens = numberAt(tokens, 'total');
    return contextTokens === undefined ? undefined : { contextTokens, contextWindow: CONTEXT_WINDOW };
  },
});
