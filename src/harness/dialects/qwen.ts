import { CLOSING_EVENTS, OPENING_EVENTS } from '../claude-like.ts';
import { defineDialect, exitCodeIn } from '../dialect-kit.ts';
import { claudeDecision, claudeReply } from '../dialect-replies.ts';
import { numberAt, plainText, textAt, tools } from '../dialect-tools.ts';

export default defineDialect({
  name: 'qwen',
  timeoutUnit: 'seconds',
  events: {
    ...OPENING_EVENTS,
    // It drops context here, although its docs say otherwise.
    PreToolUse: { kind: 'before-tool', matcher: '*', refuses: true, asks: true },
    PostToolUse: { kind: 'after-tool', matcher: '*', context: true },
    PostToolUseFailure: { kind: 'after-tool', matcher: '*' },
    PermissionRequest: { kind: 'waiting', matcher: '*' },
    ...CLOSING_EVENTS,
  },
  tools: {
    run_shell_command: tools.shell,
    monitor: (input, host) => tools.shell({ ...input, background: true }, host),
    read_file: tools.read,
    read_many_files: tools.read,
    write_file: tools.write,
    edit: tools.edit,
    notebook_edit: tools.edit,
    grep_search: tools.search,
    glob: tools.search,
    skill: tools.skill,
    agent: tools.agent,
  },
  reshape(payload) {
    const common = { ...payload, context_window: { context_window_size: payload.context_limit } };
    if (payload.hook_event_name !== 'UserPromptSubmit') return common;
    // Headless, this fires before every model request. Only the user's own has `submitted_prompt`.
    return payload.submitted_prompt ? { ...common, prompt: payload.submitted_prompt } : undefined;
  },
  result(payload, call) {
    const error = textAt(payload, 'error');
    const output = error ?? plainText(payload.tool_response);
    if (call.kind !== 'shell') return { outcome: error === undefined ? 'success' : 'failure', output };
    const exitCode = exitCodeIn(output, /^Exit Code: (\d+)$/gm);
    const [start, end] = [output.indexOf('\nOutput: '), output.lastIndexOf('\nError: ')];
    const own = start >= 0 && end > start ? output.slice(start + '\nOutput: '.length, end) : output;
    if (error !== undefined || exitCode) return { outcome: 'failure', exitCode, output: own };
    return exitCode === 0 && !call.background
      ? { outcome: 'success', exitCode, output: own }
      : { outcome: 'unknown', output: own };
  },
  reply: claudeReply,
  isRefusal: ({ stdout, code }) => code === 2 || ['deny', 'ask'].includes(claudeDecision(stdout) ?? ''),
  usage(record) {
    const contextTokens = numberAt(record.usageMetadata, 'totalTokenCount');
    if (contextTokens === undefined || record.isSidechain) return undefined;
    return { contextTokens, contextWindow: numberAt(record, 'contextWindowSize') };
  },
});
