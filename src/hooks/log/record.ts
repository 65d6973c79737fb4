import * as is from '../../base/shape.ts';
import type { EventKind, Outcome, ToolKind } from '../../harness/events.ts';

export type AuditKind = 'secret' | 'refusal' | 'approval';

export interface HookRun {
  id: string;
  ms: number;
  /** Missing when the hook had nothing to say. */
  said?: 'deny' | 'ask' | 'context' | 'notice' | 'fault';
  message?: string;
}

/** One event as the log keeps it. Every text in it is redacted and cut to size; file contents are never kept. */
export interface LoggedEvent {
  /** Rises with every event and is never reused, so a reader can go on from the last id it saw. */
  id: number;
  at: number;
  harness: string;
  conversation: string;
  /** `Project.mainRoot`. */
  project: string;
  cwd: string;
  branch?: string;
  /** The subagent's id and type. */
  agent?: string;
  agentType?: string;
  model?: string;
  transcript?: string;
  kind: EventKind;
  tool?: ToolKind;
  /** The harness's own name for the tool. */
  toolName?: string;
  callId?: string;
  /**
   * The command, search pattern, `server/tool`, skill or agent of a call, or a plan as `- [x] step` lines; the prompt;
   * the last message at a stop; the source of a session start.
   */
  text?: string;
  /** Absolute paths read, changed or searched. */
  paths?: string[];
  outcome?: Outcome;
  exitCode?: number;
  /** The start and end of what a command, search or agent printed, or of a tool's error. */
  output?: string;
  decision?: 'ask' | 'deny';
  hooks: HookRun[];
  audit?: { kind: AuditKind; detail: string }[];
  /** From payload to reply. */
  ms: number;
}

export type NewEvent = Omit<LoggedEvent, 'id'>;

const text = is.optionalString;
const detail = {
  cwd: is.string,
  branch: text,
  agent: text,
  agentType: text,
  model: text,
  transcript: text,
  toolName: text,
  callId: text,
  text,
  paths: is.optional(is.strings),
  outcome: is.optional(is.word<Outcome>()),
  exitCode: is.optionalNumber,
  output: text,
  decision: is.oneOf('ask', 'deny', undefined),
  hooks: is.list(
    is.record<HookRun>({
      id: is.string,
      ms: is.number,
      said: is.optional(is.word<NonNullable<HookRun['said']>>()),
      message: text,
    }),
  ),
  audit: is.optional(is.list(is.record({ kind: is.word<AuditKind>(), detail: is.string }))),
  ms: is.number,
};

/** What the database keeps as JSON, beside its columns. */
export const isDetail = is.record<Pick<NewEvent, keyof typeof detail>>(detail);

export const isNewEvent = is.record<NewEvent>({
  ...detail,
  at: is.number,
  harness: is.string,
  conversation: is.string,
  project: is.string,
  kind: is.word(),
  tool: is.optional(is.word<ToolKind>()),
});

export interface LogFilter {
  conversation?: string;
  project?: string;
  harness?: string;
  kinds?: readonly EventKind[];
  tools?: readonly ToolKind[];
  afterId?: number;
  /** Milliseconds since the epoch. */
  since?: number;
  /** Only events at which some hook spoke, or that have a governance entry. */
  notable?: boolean;
  /** The latest this many or, with `afterId`, the next this many. */
  limit?: number;
}
