import type { Host } from '../base/host.ts';
import { resolvePath } from '../base/paths.ts';
import type { Dialect, NativeEvent, Payload } from './dialect.ts';
import { numberAt, plainText, recordAt, type ToolReader, textAt } from './dialect-tools.ts';
import type { EventDetail, EventKind, ToolCall, ToolResult } from './events.ts';

export interface EventRow {
  kind: EventKind;
  matcher?: string;
  /** Patterns of the tools that get an entry of their own, by that entry's option in `NativeEvent`. */
  apart?: { background: string; mayLeave: string };
  /** The reply can add context for the model. */
  context?: boolean;
  /** The reply can refuse. */
  refuses?: boolean;
  /** The reply can make the harness ask the user. */
  asks?: boolean;
  /** The reply can replace a shell command's output. */
  replaces?: boolean;
  /** Understood when it arrives, but not worth a process on every occurrence. */
  unregistered?: boolean;
  /** Where the harness allows less than we would ask for. */
  seconds?: number;
}

type Derived = 'events' | 'read' | 'canAsk' | 'canRefuse' | 'carriesContext' | 'canReplace' | 'shellPayload';

/** How a harness differs from the payload shape that Claude Code began and most others follow. */
export interface DialectSpec extends Omit<Dialect, Derived> {
  events: Record<string, EventRow>;
  timeoutUnit: 'seconds' | 'milliseconds';
  /** By native name. The first is the shell. */
  tools: Record<string, ToolReader>;
  /** Rewrites a payload into the common shape. `undefined` drops the event. */
  reshape?(payload: Payload, eventName: string | undefined): Payload | undefined;
  /** Where MCP tools are not named `mcp__server__tool`. */
  mcp?(payload: Payload): { server: string; tool: string } | undefined;
  result(payload: Payload, call: ToolCall): ToolResult;
  shellPayload?: Dialect['shellPayload'];
}

// The engine answers well inside these. They only have to outlast its own deadlines and a fallback.
const SECONDS: Partial<Record<EventKind, number>> = { stop: 330, 'subagent-stop': 330 };
const SOURCES = ['resume', 'clear', 'compact'] as const;

function eventsOf(spec: DialectSpec): NativeEvent[] {
  return Object.entries(spec.events)
    .filter(([, row]) => !row.unregistered)
    .flatMap(([name, { kind, matcher, apart, seconds = SECONDS[kind] ?? 60 }]): NativeEvent[] => {
      const event = { name, kind, timeout: spec.timeoutUnit === 'seconds' ? seconds : seconds * 1000 };
      if (!apart) return [matcher === undefined ? event : { ...event, matcher }];
      return [
        { ...event, matcher: `^(?!(?:${apart.background}|${apart.mayLeave})$).*` },
        { ...event, matcher: apart.background, background: true },
        { ...event, matcher: apart.mayLeave, mayLeave: true },
      ];
    });
}

export function defineDialect(spec: DialectSpec): Dialect {
  const rowOf = (name: string) => (Object.hasOwn(spec.events, name) ? spec.events[name] : undefined);
  // Every event loads all dialects, and few need one's list.
  let events: NativeEvent[] | undefined;
  return {
    shellPayload: (command, cwd, conversation = 'probe') => ({
      session_id: conversation,
      cwd,
      hook_event_name: eventsOf(spec).find(({ kind }) => kind === 'before-tool')?.name,
      tool_name: Object.keys(spec.tools)[0],
      tool_input: { command },
    }),
    ...spec,
    get events() {
      events ??= eventsOf(spec);
      return events;
    },
    canAsk: (event) => rowOf(event.nativeName)?.asks === true,
    canRefuse: (event) => rowOf(event.nativeName)?.refuses === true,
    carriesContext: (event) => rowOf(event.nativeName)?.context === true,
    canReplace: (event) => rowOf(event.nativeName)?.replaces === true,
    read(native, host, eventName) {
      const payload = spec.reshape ? spec.reshape(native, eventName) : native;
      const nativeName =
        (spec.reshape && textAt(payload, 'hook_event_name')) || eventName || textAt(payload, 'hook_event_name') || '';
      const row = rowOf(nativeName);
      if (!payload || !row) return undefined;
      const cwd = resolvePath(host, textAt(payload, 'cwd') ?? '.');
      const agent = textAt(payload, 'agent_id');
      return {
        harness: spec.name,
        nativeName,
        conversation: textAt(payload, 'session_id') || 'unknown',
        cwd,
        agent: agent ? { id: agent, type: textAt(payload, 'agent_type') } : undefined,
        model: textAt(payload, 'model') ?? textAt(payload.model, 'display_name'),
        transcript: textAt(payload, 'transcript_path'),
        contextWindow: numberAt(payload.context_window, 'context_window_size'),
        stamp: textAt(payload, 'tool_use_id', 'tool_call_id', 'timestamp'),
        ...detail(spec, row.kind, payload, { ...host, cwd }),
      };
    },
  };
}

function detail(spec: DialectSpec, kind: EventKind, payload: Payload, host: Host): EventDetail {
  switch (kind) {
    case 'session-start':
      return { kind, source: SOURCES.find((source) => source === payload.source) ?? 'startup' };
    case 'prompt':
      return { kind, prompt: plainText(payload.prompt) };
    case 'before-tool':
      return { kind, call: toolCall(spec, payload, host) };
    case 'after-tool': {
      const call = toolCall(spec, payload, host);
      return { kind, call, result: spec.result(payload, call) };
    }
    case 'waiting': {
      const call = payload.tool_name === undefined ? undefined : toolCall(spec, payload, host);
      return { kind, call, message: textAt(payload, 'message') ?? `Permission needed for ${call?.name ?? 'a tool'}` };
    }
    case 'stop':
    case 'subagent-stop': {
      const lastMessage = textAt(payload, 'last_assistant_message', 'prompt_response', 'response_text') ?? '';
      return { kind, continued: payload.stop_hook_active === true, lastMessage };
    }
    case 'status': {
      const contextWindow = numberAt(payload.context_window, 'context_window_size');
      const percent = numberAt(payload.context_window, 'used_percentage');
      const contextTokens = percent === undefined ? undefined : ((contextWindow ?? 0) * percent) / 100;
      return { kind, usage: { contextTokens, contextWindow, costUsd: numberAt(payload.cost, 'total_cost_usd') } };
    }
    default:
      return { kind };
  }
}

function toolCall(spec: DialectSpec, payload: Payload, host: Host): ToolCall {
  const name = textAt(payload, 'tool_name') ?? '';
  const input =
    typeof payload.tool_input === 'string' ? { input: payload.tool_input } : recordAt(payload, 'tool_input');
  const native = { name, input, id: textAt(payload, 'tool_use_id', 'tool_call_id') };
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  const mcp = spec.mcp?.(payload) ?? (server && tool ? { server, tool } : undefined);
  if (mcp) return { ...native, kind: 'mcp', ...mcp };
  const reader = Object.hasOwn(spec.tools, name) ? spec.tools[name] : undefined;
  return { ...native, ...(reader?.(input, host) ?? { kind: 'other' }) };
}

/** The exit code that a harness wrote into a command's output. The last match counts, as the command's text comes first. */
export function exitCodeIn(output: string, pattern: RegExp): number | undefined {
  const code = [...output.matchAll(pattern)].at(-1)?.[1];
  return code === undefined ? undefined : Number(code);
}
