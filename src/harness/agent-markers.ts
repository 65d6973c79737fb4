import type { Host } from '../base/host.ts';

/**
 * Variables that harnesses set for the commands their agents run, and for nothing else. Those that a user exports
 * (`COPILOT_MODEL`) or that an editor also gives its own terminals (`CURSOR_TRACE_ID`) do not belong here.
 */
const MARKERS = [
  // Ours, for every agent that `tack run` starts.
  'TACK_RUN',
  // Ours, for a command that is carried out for an agent in a sandbox.
  'TACK_RELAYED',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'GEMINI_CLI',
  'OPENCODE_PID',
  'QWEN_CODE',
  'COPILOT_AGENT_SESSION_ID',
  'CODEBUDDY_SESSION_ID',
  'KIMI_CODE_SESSION_ID',
  'OPENCLAW_SHELL',
  // Not seen with a real client.
  'CURSOR_AGENT',
  'ANTIGRAVITY_AGENT',
];

/** The variable that shows this process was started by an agent, if there is one. */
export function agentInCharge({ env }: Host): string | undefined {
  // An editor with Claude Code's extension may set CLAUDECODE in the user's own terminal, beside its port.
  if (env.CLAUDECODE && !env.CLAUDE_CODE_SSE_PORT) return 'CLAUDECODE';
  return MARKERS.find((name) => env[name]);
}
