import { defineDialect } from '../dialect-kit.ts';
import { claudeReply } from '../dialect-replies.ts';
import { plainText, tools } from '../dialect-tools.ts';

export default defineDialect({
  name: 'adal',
  timeoutUnit: 'seconds',
  usesExitCode: true,
  windowsShell: 'cmd',
  events: {
    UserPromptSubmit: { kind: 'prompt', context: true, refuses: true },
    PreToolUse: { kind: 'before-tool', matcher: '*', refuses: true },
    // Sources disagree on whether context arrives here, so it waits for the next prompt.
    PostToolUse: { kind: 'after-tool', matcher: '*' },
    PostToolUseFailure: { kind: 'after-tool', matcher: '*' },
    PermissionRequest: { kind: 'waiting', matcher: '*' },
    Stop: { kind: 'stop' },
  },
  tools: {
    bash: tools.bash,
    read_file: tools.read,
    create_file: tools.write,
    replace_by_string: tools.edit,
  },
  result(payload, call) {
    const output = plainText(payload.error ?? payload.tool_response);
    if (payload.hook_event_name === 'PostToolUseFailure') return { outcome: 'failure', output };
    return { outcome: call.kind === 'shell' ? 'unknown' : 'success', output };
  },
  // The exit code is the only refusal known to be obeyed.
  reply: ({ decision, reason, context }, event) =>
    decision ? { stdout: '', stderr: `${reason}\n`, code: 2 } : claudeReply({ context }, event),
  isRefusal: ({ code }) => code === 2,
});
