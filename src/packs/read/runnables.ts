import path from 'node:path';
import { stringify } from 'smol-toml';
import { errorMessage } from '../../base/errors.ts';
import { isRecord } from '../../base/schema.ts';
import { parseToml } from '../../base/toml.ts';
import { freeName, nameKey } from '../../catalog/outside/names.ts';
import { parseItem } from '../../catalog/parse.ts';
import { requireFilledIn } from '../../catalog/scaffold.ts';
import { textAt as stringAt } from '../../harness/dialect-tools.ts';
import type { McpServer } from '../../harness/layout.ts';
import { PLUGIN_SERVER_FILES } from '../../harness/native/places.ts';
import { type PluginHook, readPluginHooks } from '../../harness/native/plugin-hooks.ts';
import { type NativeServer, readNativeServer, serverTable } from '../../harness/native/servers.ts';
import { filesUnder, type Tree, textAt } from '../tree.ts';
import { declared, jsonAt, type Plugin } from './plugins.ts';
import { portableServer, Variables } from './portable-server.ts';
import type { ReadItem } from './read-pack.ts';

const { join } = path.posix;

/** `root` is its plugin's folder in the pack, and `file` is where it is declared. */
export type PackHook = PluginHook & { root: string; file: string };
/** A server that is made of the pack's own files, so that `tack pack serve` has to start it. */
export type PackServer = Extract<NativeServer, { command: string }> & { root: string };

/** The parsed files at the usual and the declared places, and what the manifest holds in place. */
function settingsOf(tree: Tree, plugin: Plugin, key: string, usual: string[], skipped: string[]) {
  const { paths, inline } = declared(plugin, key, skipped);
  const files = new Set([...usual.map((file) => join(plugin.root, file)), ...paths]);
  return [
    ...[...files].map((file) => ({ file, value: jsonAt(tree, file, skipped) })),
    ...inline.map((value) => ({ file: plugin.file ?? plugin.root, value })),
  ];
}

export function readHooks(tree: Tree, plugins: Plugin[], skipped: string[]): PackHook[] {
  return plugins.flatMap((plugin) =>
    settingsOf(tree, plugin, 'hooks', ['hooks/hooks.json'], skipped).flatMap(({ file, value }) => {
      const { hooks, unsupported } = readPluginHooks(value);
      skipped.push(...unsupported.map((what) => `${file}: ${what}, which tackroom cannot run`));
      return hooks.map((hook) => ({ ...hook, root: plugin.root, file }));
    }),
  );
}

export function serverText(description: string, server: McpServer): string {
  if (!('url' in server)) return stringify({ description, ...server });
  return stringify({
    description,
    url: server.url,
    bearer_env: server.bearerEnv,
    headers: server.headers,
    header_env: server.headerEnv,
  });
}

export function commandLine(server: NativeServer | McpServer): string {
  return 'url' in server ? server.url : [server.command, ...server.args].join(' ');
}

function serverEntries(
  tree: Tree,
  plugin: Plugin,
  skipped: string[],
): { file: string; name: string; read(): unknown }[] {
  const native = settingsOf(tree, plugin, 'mcpServers', PLUGIN_SERVER_FILES, skipped).flatMap(({ file, value }) =>
    Object.entries(serverTable(value) ?? (isRecord(value) ? value : {}))
      .filter(([, entry]) => isRecord(entry))
      .map(([name, entry]) => ({ file, name, read: () => entry })),
  );
  const ours = filesUnder(tree, join(plugin.root, 'mcp'))
    .filter(([name]) => /^[^/]+\.toml$/.test(name))
    .map(([name]) => join(plugin.root, 'mcp', name))
    .map((file) => ({ file, name: path.parse(file).name, read: () => parseToml(textAt(tree, file) ?? '', file) }));
  return [...new Map([...native, ...ours].map((entry) => [entry.name, entry])).values()];
}

export function readServers(tree: Tree, plugins: Plugin[], pack: string, skipped: string[]): ReadItem[] {
  const taken = new Set<string>();
  return plugins.flatMap((plugin) =>
    serverEntries(tree, plugin, skipped).flatMap(({ file, name: given, read }) => {
      try {
        const entry = read();
        const native = readNativeServer(entry);
        const name = freeName('mcp', [given, `${plugin.name}-${given}`], `${file} ${given}`, taken);
        const launch = 'command' in native ? launchOf(tree, { ...native, root: plugin.root }) : undefined;
        const portable = portableServer(native, new Variables(name));
        const named = [...JSON.stringify(native).matchAll(/\$\{(?!\w*(?:PLUGIN|PROJECT)_)(\w+)/g)].map(
          ([, variable]) => variable as string,
        );
        const server = launch
          ? { command: 'tack', args: ['pack', 'serve', pack, name], env: [...new Set(named)] }
          : portable;
        const text = serverText(stringAt(entry, 'description') || `The ${given} MCP server of ${pack}.`, server);
        const files: Tree = new Map([[`mcp/${name}.toml`, { content: Buffer.from(text), executable: false }]]);
        const item = requireFilledIn(parseItem('mcp', text, `mcp/${name}.toml`, pack), text);
        taken.add(nameKey(item));
        return {
          item,
          origins: [file, ...filesNamed(tree, plugin.root, commandLine(native))],
          plugin: plugin.name,
          files,
          launch,
        };
      } catch (error) {
        skipped.push(`${file}: the server ${given}: ${errorMessage(error)}`);
        return [];
      }
    }),
  );
}

function launchOf(tree: Tree, server: PackServer): PackServer | undefined {
  const namesFile = server.args.some((arg) => !arg.startsWith('/') && tree.has(join(server.root, arg)));
  const cwd = server.cwd ?? (namesFile ? '.' : undefined);
  const isMadeOfPack =
    cwd !== undefined || server.command.startsWith('./') || /PLUGIN_(ROOT|DATA)/.test(JSON.stringify(server));
  return isMadeOfPack ? { ...server, cwd } : undefined;
}

/** The pack's files that a command line names. */
export function filesNamed(tree: Tree, root: string, line: string): string[] {
  const paths = line.replace(/\$\{?\w+\}?/g, ' ').match(/[\w./-]+/g) ?? [];
  return [...new Set(paths.map((word) => join(root, word)).filter((file) => tree.has(file)))];
}
