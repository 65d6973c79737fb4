import path from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { parseJson, valueAt } from '../../base/json.ts';
import { isRecord } from '../../base/schema.ts';
import { slug } from '../../catalog/outside/names.ts';
import { textAt as stringAt } from '../../harness/dialect-tools.ts';
import { MARKETPLACES, PLUGIN_MANIFEST } from '../../harness/native/places.ts';
import { type Tree, textAt } from '../tree.ts';
import { type Elsewhere, sourceOf } from './elsewhere.ts';

/** A folder that holds items by kind. The top of a pack is one, with or without a manifest. */
export interface Plugin {
  root: string;
  name?: string;
  /** The first of its manifests. */
  file?: string;
  /** Its own manifests, and its entries in marketplaces. */
  manifests: Record<string, unknown>[];
}

export function jsonAt(tree: Tree, file: string, skipped: string[]): unknown {
  try {
    const text = textAt(tree, file);
    return text === undefined ? undefined : parseJson(text, file);
  } catch (error) {
    skipped.push(errorMessage(error));
    return undefined;
  }
}

/** The pack's plugins, the most deeply nested first. Those that it only lists are added to `elsewhere`. */
export function findPlugins(tree: Tree, skipped: string[], elsewhere: Elsewhere[]): Plugin[] {
  const plugins = new Map<string, Plugin>([['.', { root: '.', manifests: [] }]]);
  const add = (root: string, file: string, manifest: unknown) => {
    const plugin = plugins.get(root) ?? { root, manifests: [] };
    plugins.set(root, { file, ...plugin, name: plugin.name ?? stringAt(manifest, 'name') });
    if (isRecord(manifest)) plugin.manifests.push(manifest);
  };
  for (const file of tree.keys()) {
    const match = PLUGIN_MANIFEST.exec(file);
    if (match) add(match[1] ?? '.', file, jsonAt(tree, file, skipped));
    else if (path.posix.basename(file) === 'plugin.json') {
      const manifest = jsonAt(tree, file, []);
      if (/agent-?plugins/.test(stringAt(manifest, '$schema') ?? '')) add(path.posix.dirname(file), file, manifest);
    }
  }
  for (const file of MARKETPLACES) {
    const marketplace = jsonAt(tree, file, skipped);
    const base = stringAt(valueAt(marketplace, ['metadata']), 'pluginRoot') ?? '.';
    for (const entry of [valueAt(marketplace, ['plugins']) ?? []].flat().filter(isRecord)) {
      const { source, name } = entry;
      const local = stringAt(source, 'source') === 'local' ? stringAt(source, 'path') : source;
      if (typeof local !== 'string') {
        const [far, known] = [sourceOf(source), slug(String(name))];
        if ('reason' in far) skipped.push(`plugin ${name}: ${far.reason}`);
        else if (!elsewhere.some((other) => other.name === known)) {
          elsewhere.push({ name: known, description: stringAt(entry, 'description') ?? '', ...far });
        }
        continue;
      }
      const root = within(local.startsWith('.') ? '.' : base, local);
      if (root === undefined) skipped.push(`plugin ${name}: its source ${local} is outside the pack`);
      else add(root, file, entry);
    }
  }
  if (plugins.size === 1 && !plugins.get('.')?.file) {
    for (const root of impliedRoots(tree)) plugins.set(root, { root, manifests: [] });
  }
  const depth = ({ root }: Plugin) => (root === '.' ? 0 : root.split('/').length);
  return [...plugins.values()].sort((a, b) => depth(b) - depth(a));
}

/** Without a manifest, `claude/skills/` shows that `claude/` is where the agents, commands and rules are too. */
function impliedRoots(tree: Tree): string[] {
  const roots = new Set(
    [...tree.keys()].flatMap((file) => /^(?:(.*?)\/)??skills\/.*skill\.md$/i.exec(file)?.slice(1) ?? []),
  );
  const [root] = roots;
  return roots.size === 1 && root ? [root] : [];
}

/** A path from a manifest as a path in the pack, or `undefined` if it leads out. */
function within(root: string, given: string): string | undefined {
  const joined = path.posix.join(root, given).replace(/\/$/, '');
  return path.posix.isAbsolute(given) || `${joined}/`.startsWith('../') ? undefined : joined;
}

/** What the manifests give under a key: paths in the pack, and values written in place. */
export function declared(plugin: Plugin, key: string, skipped: string[]): { paths: string[]; inline: unknown[] } {
  const values = plugin.manifests.flatMap((manifest) => manifest[key] ?? []);
  const paths = values
    .filter((value) => typeof value === 'string')
    .flatMap((given) => {
      const found = within(plugin.root, given);
      if (found === undefined) skipped.push(`plugin ${plugin.name}: its ${key} path ${given} is outside the pack`);
      return found ?? [];
    });
  return { paths, inline: values.filter(isRecord) };
}
