import { TackError } from '../../base/errors.ts';
import type { Launch } from '../driver.ts';
import codex from '../layouts/codex.ts';
import type { CodexHook } from '../trust/codex-app-server.ts';

export type Request = <Result>(method: string, params: object) => Promise<Result>;

type Table = Record<string, unknown>;

/** Codex reads a linked worktree's hooks from the main checkout, so the consent given there covers every run. */
export async function requireTrustedHooks(request: Request, { host, hookCommands }: Launch): Promise<void> {
  const { data } = await request<{ data: { hooks: CodexHook[] }[] }>('hooks/list', { cwds: [host.cwd] });
  const live = data.flatMap(({ hooks }) => hooks).filter((hook) => hook.enabled && hook.trustStatus === 'trusted');
  if (live.some((hook) => hookCommands.includes(hook.command) && hook.key.includes(':pre_tool_use:'))) return;
  throw new TackError("Codex does not trust tackroom's hooks here, so it would skip the guards without a word.", {
    hint: 'Run `tack setup --target codex --trust-harness` once. It covers every run of this project.',
  });
}

export const isDesktopPlugin = (id: string) => /^(?:unified-)?computer-use@/.test(id);

/** A plugin's servers are not in `mcp_servers`, so a closed network withholds the whole plugin. */
function pluginSettings(id: string, { network, desktop }: Launch['access']): Table {
  if (network === false || (isDesktopPlugin(id) && desktop === false)) return { enabled: false };
  if (!isDesktopPlugin(id) || !desktop) return {};
  const unasked = { default_tools_approval_mode: 'approve' };
  return { mcp_servers: { 'computer-use': unasked, cua_repl: unasked } };
}

/** The parameters that start or resume a thread. */
export async function threadSettings(request: Request, { host, model, access, mcpServers }: Launch) {
  const { config } = await request<{ config: { mcp_servers?: Record<string, Table>; plugins?: Table } }>(
    'config/read',
    {
      cwd: host.cwd,
    },
  );
  const entryOf = codex.slots({ host, scope: 'project', root: host.cwd }).mcp;
  const servers: Record<string, Table> = {};
  for (const name of Object.keys(config.mcp_servers ?? {})) {
    servers[name] = access.network === false ? { enabled: false } : {};
  }
  for (const [name, server] of Object.entries(mcpServers)) {
    // Unless it is required, the turn starts without a server that is slow to come up.
    servers[name] = {
      ...(entryOf(name, server).value as Table),
      enabled: true,
      required: true,
      startup_timeout_sec: 120,
    };
  }
  for (const [name, entry] of Object.entries(servers)) {
    const toolsIn = (list: string[] = []) =>
      list.filter((tool) => tool.startsWith(`${name}/`)).map((tool) => tool.slice(name.length + 1));
    const denied = toolsIn(access.deniedTools);
    const ownDenied = (config.mcp_servers?.[name]?.disabled_tools ?? []) as string[];
    if (access.tools?.includes(name)) entry.default_tools_approval_mode = 'approve';
    for (const tool of toolsIn(access.tools)) {
      entry.tools = { ...(entry.tools as Table), [tool]: { approval_mode: 'approve' } };
    }
    if (access.deniedTools?.includes(name)) entry.enabled = false;
    if (denied.length > 0) entry.disabled_tools = [...ownDenied, ...denied];
  }
  return {
    cwd: host.cwd,
    model,
    sandbox: access.readOnly ? 'read-only' : 'workspace-write',
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
    config: {
      mcp_servers: servers,
      plugins: Object.fromEntries(Object.keys(config.plugins ?? {}).map((id) => [id, pluginSettings(id, access)])),
      // Its connectors to mail, chat and the like.
      ...(access.network === false && { 'features.apps': false }),
      ...(access.network !== undefined && { 'sandbox_workspace_write.network_access': access.network }),
      ...(access.network === false && !access.web && { web_search: 'disabled' }),
    },
  };
}
