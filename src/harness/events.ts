/** One replacement in a file. For a patch, both sides include the hunk's unchanged lines. */
export interface TextEdit {
  before: string;
  after: string;
  /** Every occurrence, not only the first. */
  all?: boolean;
}

/** Paths are absolute. `write` creates the file or replaces it whole. */
export type FileChange =
  | { action: 'write'; path: string; content: string }
  | { action: 'edit'; path: string; edits: TextEdit[]; movedTo?: string }
  | { action: 'delete'; path: string };

export type ToolAction =
  | { kind: 'shell'; command: string; cwd: string; shell: 'posix' | 'powershell'; background: boolean }
  | { kind: 'read'; paths: string[] }
  | { kind: 'edit'; changes: FileChange[] }
  | { kind: 'search'; pattern: string; path: string }
  | { kind: 'mcp'; server: string; tool: string }
  | { kind: 'skill'; skill: string }
  | { kind: 'agent'; agent: string; prompt: string }
  /** The agent's own to-do list, whole. */
  | { kind: 'plan'; steps: { text: string; done: boolean }[] }
  | { kind: 'other' };

/** What a call does, beside the harness's own name and arguments for it. */
export type ToolCall = ToolAction & { name: string; input: Record<string, unknown>; id?: string };
export type ToolKind = ToolCall['kind'];
export type CallOf<K extends ToolKind> = Extract<ToolCall, { kind: K }>;

export const TOOL_KINDS = ['shell', 'read', 'edit', 'search', 'mcp', 'skill', 'agent', 'plan', 'other'] as const;

/** `unknown` when the harness does not say. It is never a success. */
export type Outcome = 'success' | 'failure' | 'unknown';

export interface ToolResult {
  outcome: Outcome;
  exitCode?: number;
  output: string;
}

/** What a harness reports of a conversation's size and spend. */
export interface Usage {
  contextTokens?: number;
  contextWindow?: number;
  costUsd?: number;
}

export interface EventBase {
  harness: string;
  /** The harness's own name for the event. */
  nativeName: string;
  /** The payload's session id, or `unknown`. Subagents mostly share their parent's. */
  conversation: string;
  cwd: string;
  /** Set inside a subagent, where the harness says so. */
  agent?: { id: string; type?: string };
  model?: string;
  transcript?: string;
  contextWindow?: number;
  /** Tells this event from a later one with the same content: a call id, a turn id or a time. */
  stamp?: string;
}

interface Stopping {
  /** The agent is only still working because a hook refused its last stop. */
  continued: boolean;
  lastMessage: string;
}

export type EventDetail =
  | { kind: 'session-start'; source: 'startup' | 'resume' | 'clear' | 'compact' }
  /** Only the user's own words: a refused stop that a harness replays as a prompt never gets here. */
  | { kind: 'prompt'; prompt: string }
  | { kind: 'before-tool'; call: ToolCall }
  | { kind: 'after-tool'; call: ToolCall; result: ToolResult }
  /** The harness is waiting for the user, to permit `call` if there is one. */
  | { kind: 'waiting'; message: string; call?: ToolCall }
  | { kind: 'subagent-start' }
  | ({ kind: 'subagent-stop' } & Stopping)
  | { kind: 'before-compact' }
  | ({ kind: 'stop' } & Stopping)
  | { kind: 'session-end' }
  /** A chance to hand over context that an earlier event could not carry. No hook runs, and it is not logged. */
  | { kind: 'before-model' }
  /** The harness wants its status line. Not logged. */
  | { kind: 'status'; usage: Usage };

export type HookEvent = EventBase & EventDetail;
export type EventKind = HookEvent['kind'];
export type EventOf<K extends EventKind> = Extract<HookEvent, { kind: K }>;

/**
 * A hook's opinion. There is no "allow", which would skip the user's own permission prompt. At a stop, `deny` sends the
 * agent back to work. `ask` becomes `deny` wherever the harness would not really ask.
 */
export type Verdict = {
  /** For the model. Where this event cannot carry it, it waits for the next that can. */
  context?: string;
  /** For the user, where the harness can show it. */
  notice?: string;
  /** What the model gets in place of a shell command's output. Only where `HookContext.canReplace`. */
  output?: string;
} & ({ decision?: undefined; reason?: undefined } | { decision: 'ask' | 'deny'; reason: string });
