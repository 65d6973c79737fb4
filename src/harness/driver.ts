import type { Readable, Writable } from 'node:stream';
import { UsageError } from '../base/errors.ts';
import type { Environment, Host } from '../base/host.ts';
import { closest } from '../base/words.ts';
import { acpDrivers } from './drivers/acp-agents.ts';
import { claudeDriver } from './drivers/claude-launch.ts';
import { codexDriver } from './drivers/codex-launch.ts';
import type { ToolKind } from './events.ts';
import type { McpServer } from './layout.ts';

/** What an agent may do unasked, beyond editing its workspace, and what it may not do at all. */
export interface Access {
  /** It changes no file. */
  readOnly?: boolean;
  /**
   * `true` opens the network to its tools. `false` closes it, and withholds MCP servers that the run did not name.
   * Left out, the harness asks.
   */
  network?: boolean;
  /** With the network closed, the harness's own tools to fetch and search the web stay open. */
  web?: boolean;
  /** Switches the harness's own desktop control on or off, where it has one. Left out, the user's setting holds. */
  desktop?: boolean;
  /** Commands that run unasked, with any further arguments. */
  commands?: string[];
  /** MCP tools that run unasked, as `server` or `server/tool`. */
  tools?: string[];
  /** MCP tools that are withheld, spelled the same way. */
  deniedTools?: string[];
}

/** `undefined` is unknown, which is not zero. `input` leaves out what was read from the cache. */
export interface Spend {
  input?: number;
  cached?: number;
  output?: number;
  costUsd?: number;
}

export interface Launch {
  /** Its `cwd` is the workspace. */
  host: Host;
  model?: string;
  /** The conversation to continue. An agent that has lost it may start another. */
  resume?: string;
  /** What is already counted for that conversation, by model. */
  counted: Record<string, Spend>;
  access: Access;
  mcpServers: Record<string, McpServer>;
  maxCostUsd?: number;
  /** The command lines of our hooks. */
  hookCommands: string[];
}

export interface AgentCall {
  id: string;
  tool: ToolKind;
  /** The harness's own name for the tool. */
  name: string;
  /** The command, `server/tool`, or a description. */
  text: string;
  paths?: string[];
  /** Its arguments, for a person who is asked to permit it. */
  input?: unknown;
}

export type AgentEvent =
  | { kind: 'session'; conversation: string; model?: string }
  /** `partial` text is a piece of a message. */
  | { kind: 'text' | 'thought'; text: string; partial?: boolean }
  | { kind: 'tool'; call: AgentCall }
  | { kind: 'result'; id: string; failed: boolean; text: string }
  /** Spent since the last such event. */
  | { kind: 'spend'; model?: string; spend: Spend }
  | { kind: 'context'; tokens: number; window?: number }
  | { kind: 'notice'; text: string };

export interface PermissionRequest {
  call: AgentCall;
  reason?: string;
  /** The harness has not been told what `Access` allows, so the run applies it. */
  unfiltered?: boolean;
}

export interface Answer {
  allow: boolean;
  /** The same command is not asked about again until the run ends. */
  always?: boolean;
  message?: string;
}

export interface Listener {
  event(event: AgentEvent): void;
  ask(request: PermissionRequest): Promise<Answer>;
}

/** `error` is set unless the model ended its turn by itself. */
export interface TurnResult {
  error?: string;
}

export interface Session {
  /** Rejects if the agent goes away first. */
  turn(prompt: string): Promise<TurnResult>;
  /** Asks the agent to end its turn now. */
  interrupt(): void;
}

export interface Pipes {
  stdin: Writable;
  stdout: Readable;
}

/** How one harness is run headless. */
export interface Driver {
  name: string;
  program: string;
  /** Its usual model provider, as OpenTelemetry's `gen_ai.provider.name` spells it. */
  provider?: string;
  /** What it tells of its spending. */
  reports: { tokens: boolean; cost: boolean };
  /** The variables that hold its credentials and settings, which a scrubbed environment keeps. */
  variables: RegExp;
  /** Why it cannot be held to this access, if it cannot. */
  cannotEnforce?(access: Access): string | undefined;
  /** Its trust in a folder covers the folders below. Without this, a worktree shares its repository's trust. */
  trustsFolders?: boolean;
  /** It may change its settings files in the workspace as it starts. */
  rewritesSettings?: boolean;
  command(launch: Launch): { args: string[]; env?: Environment; notices?: string[] };
  connect(pipes: Pipes, launch: Launch, listener: Listener): Promise<Session>;
}

export const drivers: Driver[] = [claudeDriver, codexDriver, ...acpDrivers];

export function findDriver(name: string): Driver {
  const driver = drivers.find((known) => known.name === name.toLowerCase());
  if (driver) return driver;
  const names = drivers.map((known) => known.name);
  const [likely] = closest(name, names);
  throw new UsageError(`tackroom cannot run "${name}" headless.`, {
    hint: `${likely ? `Did you mean ${likely}? ` : ''}It can run ${names.join(', ')}.`,
  });
}
