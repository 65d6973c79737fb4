import { tools } from './dialect-tools.ts';

// What the clients that follow Claude Code's hooks have in common with it. Around a tool call each of them differs.

export const OPENING_EVENTS = {
  SessionStart: { kind: 'session-start', context: true },
  UserPromptSubmit: { kind: 'prompt', context: true, refuses: true },
} as const;

export const CLOSING_EVENTS = {
  SubagentStart: { kind: 'subagent-start' },
  SubagentStop: { kind: 'subagent-stop', refuses: true },
  PreCompact: { kind: 'before-compact' },
  Stop: { kind: 'stop', refuses: true },
  SessionEnd: { kind: 'session-end', seconds: 5 },
} as const;

export const CLAUDE_TOOLS = {
  Bash: tools.bash,
  PowerShell: tools.powershell,
  Read: tools.read,
  Write: tools.write,
  Edit: tools.edit,
  MultiEdit: tools.edit,
  NotebookEdit: tools.edit,
  Grep: tools.search,
  Glob: tools.search,
  Skill: tools.skill,
  Agent: tools.agent,
};
