import type { McpServer as AcpServer, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { parsePlainJson, valueAt } from '../../base/json.ts';
import { isRecord } from '../../base/schema.ts';
import { plainText } from '../dialect-tools.ts';
import type { AgentCall, Launch } from '../driver.ts';
import type { ToolKind } from '../events.ts';

const KINDS: Record<string, ToolKind> = {
  read: 'read',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  search: 'search',
  execute: 'shell',
};

export function callOf(update: ToolCallUpdate, servers: string[]): AgentCall {
  const { toolCallId: id, kind, title, rawInput: input, locations, content } = update;
  const isNamed = (kind ?? 'other') === 'other' && /^\w+$/.test(title ?? '');
  const name = update.name ?? (isNamed ? title : kind) ?? 'tool';
  const changed = content?.flatMap((part) => (part.type === 'diff' ? [part.path] : [])) ?? [];
  const paths = [...new Set([...(locations ?? []).map(({ path }) => path), ...changed])];
  const tool = KINDS[kind ?? ''] ?? 'other';
  if (tool === 'shell') return { id, name, tool, text: String(valueAt(input, ['command']) ?? title ?? ''), input };
  const mcp = tool === 'other' && mcpTool(update, servers);
  if (mcp) return { id, name, tool: 'mcp', text: mcp, input };
  const text = tool !== 'search' && paths.length > 0 ? paths.join(', ') : title === name ? '' : (title ?? '');
  return { id, name, tool, text, paths: paths.length > 0 ? paths : undefined, input };
}

/** The protocol does not say which server a tool is from, but each agent has a way. */
function mcpTool(update: ToolCallUpdate, servers: string[]): string | undefined {
  const title = update.title ?? '';
  const told = valueAt(update._meta, ['gemini-cli', 'mcp']);
  if (isRecord(told)) return `${told.server_name}/${told.tool_name}`;
  const [, tool, server] = /^([\w-]+) \(([\w-]+) MCP Server\)/.exec(title) ?? [];
  if (tool) return `${server}/${tool}`;
  // Qwen Code's title is the call's arguments.
  const spelled = String(valueAt(update._meta, ['toolName']) ?? title);
  const [, named, own] = /^mcp__([\w-]+?)__([\w-]+)$/.exec(spelled) ?? [];
  if (own) return `${named}/${own}`;
  const prefix = servers.find(
    (name) => title.startsWith(name) && /^[_-]/.test(title.slice(name.length)) && /^[\w-]+$/.test(title),
  );
  return prefix && `${prefix}/${title.slice(prefix.length + 1)}`;
}

export type TrackedCall = ToolCallUpdate & { told?: boolean };

export const isFinished = ({ status }: ToolCallUpdate) => status === 'completed' || status === 'failed';

/** An update holds only what changed. Some agents stream a call's arguments as its content. */
export function merge(known: TrackedCall | undefined, update: ToolCallUpdate): TrackedCall {
  const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  const streamed = isFinished(update) || update.rawInput ? undefined : parsePlainJson(outputOf(update));
  const rawInput = isRecord(streamed) && !hasInput(known) ? { rawInput: streamed } : {};
  return { ...known, ...Object.fromEntries(given), ...rawInput, toolCallId: update.toolCallId };
}

const hasInput = (call: ToolCallUpdate | undefined) => Object.keys(call?.rawInput ?? {}).length > 0;

/** A call may be announced a few updates before its arguments are. */
export function isSpelledOut(call: ToolCallUpdate, update: ToolCallUpdate): boolean {
  if (isFinished(call)) return true;
  if (update.status !== 'in_progress') return false;
  return call.kind === 'execute'
    ? Boolean(valueAt(call.rawInput, ['command']))
    : hasInput(call) || Boolean(call.locations?.length);
}

export function outputOf({ content, rawOutput }: ToolCallUpdate): string {
  const texts = content?.map((part) =>
    part.type === 'content' && part.content.type === 'text' ? part.content.text : '',
  );
  return texts?.join('') || plainText(rawOutput);
}

export function serversOf({ mcpServers, host }: Launch): AcpServer[] {
  const pairs = (values: Record<string, string | undefined>) =>
    Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }]));
  return Object.entries(mcpServers).map(([name, server]) => {
    if ('command' in server) {
      const passed = Object.fromEntries(server.env.map((variable) => [variable, host.env[variable]]));
      return { name, command: server.command, args: server.args, env: pairs({ ...passed, ...server.values }) };
    }
    const fromVariables = Object.entries(server.headerEnv ?? {}).map(([header, from]) => [header, host.env[from]]);
    const Authorization = server.bearerEnv && `Bearer ${host.env[server.bearerEnv]}`;
    const headers = pairs({ Authorization, ...server.headers, ...Object.fromEntries(fromVariables) });
    return { type: 'http', name, url: server.url, headers };
  });
}
