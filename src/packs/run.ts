import { spawn } from 'node:child_process';
import path from 'node:path';
import { type Config, loadConfig } from '../base/config/config.ts';
import { TackError } from '../base/errors.ts';
import { makePrivateFolder } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { runShell } from '../base/process.ts';
import { ofKind } from '../catalog/item.ts';
import { type ListedPack, listedPacks, packItems, readPart } from '../catalog/outside/pack-cache.ts';
import type { HookEvent, Verdict } from '../harness/events.ts';
import { isPluginHookFor, pluginPayloads, pluginVariables, pluginVerdict } from '../harness/native/plugin-hooks.ts';
import type { HookContext } from '../hooks/hook.ts';
import { joined } from '../hooks/run-hooks.ts';
import { consentsTo, hooksToken, serverToken } from './consent.ts';
import type { PackHook } from './read/runnables.ts';

/** The engine gives up on a hook soon after these. */
const MOST_SECONDS = { stop: 140, other: 18 };

/** The project's packs, then the user's, each with what the user agreed to run of it there. */
export function packsInReach(host: Host, { project, files, accepted }: Config) {
  return (['project', 'user'] as const).flatMap((scope) =>
    listedPacks(host, scope, project, files[scope].tables).map((pack) => ({
      ...pack,
      consents: scope === 'user' || accepted ? consentsTo({ host, scope, project }, pack.name) : [],
    })),
  );
}

function variablesFor(host: Host, config: Config, pack: ListedPack, root: string): Record<string, string> {
  const data = dataPath(host, 'pack-data', pack.name);
  makePrivateFolder(data);
  return {
    ...pluginVariables(path.join(pack.folder, 'source', root), data, config.project.root),
    // Compiled files would change the cached pack's hash.
    PYTHONDONTWRITEBYTECODE: '1',
  };
}

/** Runs the consented hooks of every pack side by side, as their authors expect. The strictest verdict wins. */
export async function runPackHooks(event: HookEvent, context: HookContext): Promise<Verdict | undefined> {
  const consented = packsInReach(context.host, context.config).filter(
    (pack) => pack.config.items?.includes('hooks') && pack.consents.includes(hooksToken(pack)),
  );
  const payloads = pluginPayloads(event);
  const running: Promise<Verdict>[] = [];
  for (const pack of new Map(consented.map((entry) => [entry.hash, entry])).values()) {
    for (const hook of readPart(pack, 'runnables')?.hooks ?? (await repairedHooks(pack, context))) {
      for (const payload of payloads.filter((candidate) => isPluginHookFor(hook, candidate))) {
        if (hook.background) context.later(() => runHook(pack, hook, payload, context));
        else running.push(runHook(pack, hook, payload, context));
      }
    }
  }
  const verdicts = await Promise.all(running);
  const said = (key: 'context' | 'notice' | 'reason') => joined(verdicts.map((verdict) => verdict[key]));
  const messages = { context: said('context'), notice: said('notice') };
  const decision = (['deny', 'ask'] as const).find((kind) => verdicts.some((verdict) => verdict.decision === kind));
  if (!decision) return messages;
  const reason = said('reason') ?? "Refused by a pack's hook.";
  // One refusal for each stop, so that a check which can never pass does not hold the agent.
  if ('continued' in event && event.continued) return { notice: reason };
  return { ...messages, decision, reason };
}

/** A pack's hook may be a guard, so a damaged cache must not silence it. */
async function repairedHooks(pack: ListedPack, { host, warn }: HookContext): Promise<PackHook[]> {
  await (await import('./open.ts')).repairCached(host, pack);
  const hooks = readPart(pack, 'runnables')?.hooks;
  if (!hooks)
    warn(
      new TackError(`The hooks of the pack ${pack.name} are not on this machine, so they did not run.`, {
        hint: 'Run `tack sync`.',
      }),
    );
  return hooks ?? [];
}

async function runHook(pack: ListedPack, hook: PackHook, payload: object, { host, config, warn }: HookContext) {
  const most = MOST_SECONDS[hook.event.endsWith('Stop') ? 'stop' : 'other'];
  const seconds = Math.min(hook.seconds ?? most, most);
  const env = variablesFor(host, config, pack, hook.root);
  const options = { env, input: JSON.stringify(payload), timeoutMs: seconds * 1000, maxBytes: 1_000_000 };
  const reply = await runShell(host, hook.command, options);
  if (reply.code === 0 || reply.code === 2) return pluginVerdict(hook, reply);
  const cause = reply.timedOut ? `took more than ${seconds} s` : `exited with ${reply.code}`;
  const hint = `\`tack remove ${pack.name} --items hooks\` switches its hooks off.`;
  warn(new TackError(`A ${hook.event} hook of the pack ${pack.name} ${cause}.`, { hint }));
  return {};
}

/** Starts a server that is made of a pack's own files, on this process's standard streams, and gives its exit code. */
export function servePack(host: Host, packName: string, name: string): Promise<number> {
  const config = loadConfig(host);
  const pack = packsInReach(host, config).find((candidate) => {
    const item =
      candidate.name === packName && ofKind(packItems(candidate) ?? [], 'mcp').find((mcp) => mcp.name === name);
    return item && candidate.consents.includes(serverToken(candidate, item));
  });
  const server = pack && readPart(pack, 'runnables')?.servers[name];
  if (!server) {
    throw new TackError(`The server ${name} of the pack ${packName} does not have your consent on this machine.`, {
      hint: 'Run `tack sync` in a terminal of your own.',
    });
  }
  const known = { ...host.env, ...variablesFor(host, config, pack, server.root) };
  const expand = (text: string) =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, variable: string, fallback = '') => known[variable] || fallback);
  const root = path.join(pack.folder, 'source', server.root);
  const program = server.command.startsWith('./') ? path.join(root, server.command) : expand(server.command);
  const child = spawn(program, server.args.map(expand), {
    cwd: server.cwd === undefined ? host.cwd : path.resolve(root, expand(server.cwd)),
    env: { ...known, ...Object.fromEntries(Object.entries(server.env).map(([key, value]) => [key, expand(value)])) },
    stdio: 'inherit',
  });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) => child.on('error', reject).on('exit', (code) => resolve(code ?? 1)));
}
