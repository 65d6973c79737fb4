import { defineDialect } from '../dialect-kit.ts';
import { jsonReply, replyFields } from '../dialect-replies.ts';
import { numberAt, recordAt, textAt, tools } from '../dialect-tools.ts';
import { byExitCode } from '../tool-results.ts';

export default defineDialect({
  name: 'hermes',
  timeoutUnit: 'seconds',
  shell: 'none',
  windowsShell: 'none',
  events: {
    on_session_start: { kind: 'session-start' },
    // Once a turn, whatever the name suggests.
    pre_llm_call: { kind: 'prompt', context: true },
    // Not every version honours a shell hook's request for approval.
    pre_tool_call: { kind: 'before-tool', refuses: true },
    post_tool_call: { kind: 'after-tool' },
    subagent_start: { kind: 'subagent-start' },
    subagent_stop: { kind: 'subagent-stop', seconds: 60 },
    // Only in turns that edited code.
    pre_verify: { kind: 'stop', refuses: true, seconds: 300 },
    on_session_finalize: { kind: 'session-end', seconds: 5 },
  },
  tools: {
    terminal: tools.bash,
    read_file: tools.read,
    write_file: tools.write,
    patch: (input, host) => (input.mode === 'patch' ? tools.patch : tools.edit)(input, host),
    search_files: tools.search,
    skill_view: tools.skill,
    delegate_task: (input) => ({ kind: 'agent', agent: '', prompt: textAt(input, 'goal') ?? '' }),
  },
  reshape(payload) {
    const extra = recordAt(payload, 'extra');
    return {
      ...extra,
      ...payload,
      prompt: extra.user_message,
      agent_id: extra.child_session_id,
      agent_type: extra.child_role,
      stop_hook_active: Boolean(extra.attempt),
      last_assistant_message: extra.final_response ?? extra.child_summary,
    };
  },
  result(payload, call) {
    const text = textAt(payload, 'result') ?? '';
    const fields = replyFields(text);
    const output = textAt(fields, 'output', 'content', 'error') ?? text;
    if (call.kind === 'shell') return byExitCode(call, numberAt(fields, 'exit_code'), output);
    return { outcome: fields.error ? 'failure' : 'success', output };
  },
  reply: ({ decision, reason, context }, event) =>
    jsonReply(decision ? { action: event?.kind === 'stop' ? 'continue' : 'block', message: reason } : { context }),
  isRefusal: ({ stdout, code }) => code === 2 || replyFields(stdout).action === 'block',
});
