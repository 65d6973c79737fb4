import { defineDialect } from '../dialect-kit.ts';
import { claudeDecision, claudeReply } from '../dialect-replies.ts';
import { plainText, tools } from '../dialect-tools.ts';

// No payload has been published. Its hook file has Claude Code's shape and its desktop app is built on Codex, so this
// reads the tools of both and answers in the form that both obey.
export default defineDialect({
  name: 'joycode',
  timeoutUnit: 'seconds',
  events: {
    SessionStart: { kind: 'session-start', context: true },
    UserPromptSubmit: { kind: 'prompt', context: true, refuses: true },
    PreToolUse: { kind: 'before-tool', matcher: '*', refuses: true },
    PostToolUse: { kind: 'after-tool', matcher: '*', context: true },
    Stop: { kind: 'stop' },
  },
  tools: { Bash: tools.shell, Read: tools.read, Write: tools.write, Edit: tools.edit, apply_patch: tools.patch },
  result: (payload) => ({ outcome: 'unknown', output: plainText(payload.tool_response) }),
  reply: claudeReply,
  isRefusal: ({ stdout, code }) => code === 2 || claudeDecision(stdout) === 'deny',
});
