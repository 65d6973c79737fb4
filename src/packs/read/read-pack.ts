import path from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { formatFrontmatter } from '../../base/frontmatter.ts';
import { FOLDERS, type Item } from '../../catalog/item.ts';
import { freeName, nameKey, slug } from '../../catalog/outside/names.ts';
import { parseItem } from '../../catalog/parse.ts';
import { requireFilledIn } from '../../catalog/scaffold.ts';
import { RUNNING_KEYS } from '../../harness/native/places.ts';
import { type Tree, textAt } from '../tree.ts';
import type { Elsewhere } from './elsewhere.ts';
import { type Entry, readEntry } from './entry.ts';
import { type Found, findItems, isSecondary } from './find-items.ts';
import { findPlugins } from './plugins.ts';
import { type PackHook, type PackServer, readHooks, readServers } from './runnables.ts';
import { rootVariableNote, SkillFiles, withPackRoot } from './skill-files.ts';

export interface ReadItem {
  /** Its `file` is relative to the folder that `files` are written to. */
  item: Item;
  /** Its own file in the pack, then those that it uses where they are. */
  origins: string[];
  plugin?: string;
  /** The item in the layout of docs/writing-items.md. */
  files: Tree;
  launch?: PackServer;
}

export interface ReadPack {
  items: ReadItem[];
  hooks: PackHook[];
  elsewhere: Elsewhere[];
  skipped: string[];
}

export function itemFile({ kind, name }: Pick<Item, 'kind' | 'name'>): string {
  return `${FOLDERS[kind]}/${name}${kind === 'skill' ? '/SKILL.md' : kind === 'mcp' ? '.toml' : '.md'}`;
}

export function entryText({ description, fields, body }: Entry, name: string): string {
  return formatFrontmatter({ name, description, ...fields }, body);
}

/** Turns a pack of any layout into items of ours. A bad item is named in `skipped` and hides no other. */
export function readPack(tree: Tree, pack: string): ReadPack {
  const skipped: string[] = [];
  const elsewhere: Elsewhere[] = [];
  const plugins = findPlugins(tree, skipped, elsewhere);
  const items: ReadItem[] = [];
  const bodies = new Map<string, string>();
  for (const found of findItems(tree, plugins, pack, skipped)) {
    try {
      const entry = readEntry(found.kind, textAt(tree, found.file) ?? '', found.file, found.within);
      const [wish = ''] = entry.wishes;
      const namesake = bodies.get(nameKey({ kind: entry.kind, name: slug(wish) }));
      if (namesake === entry.body || (namesake !== undefined && found.kind === 'skill' && isSecondary(found))) {
        skipped.push(`${found.file}: another copy of ${slug(wish)}`);
        continue;
      }
      const name = freeName(entry.kind, [...entry.wishes, ...qualified(found, wish)], found.file, bodies);
      for (const key of RUNNING_KEYS.filter((running) => running in entry.fields)) {
        skipped.push(`${found.file}: the ${key} in its frontmatter, which would run without your consent`);
        delete entry.fields[key];
      }
      items.push(convert(tree, found, entry, name, pack));
      bodies.set(nameKey({ kind: entry.kind, name }), entry.body);
    } catch (error) {
      const message = errorMessage(error);
      skipped.push(message.startsWith(found.file) ? message : `${found.file}: ${message}`);
    }
  }
  items.push(...readServers(tree, plugins, pack, skipped));
  return { items, hooks: readHooks(tree, plugins, skipped), elsewhere, skipped: [...new Set(skipped)] };
}

/** Names for an item whose own is taken: by its plugin, by the folders above it, by its kind. */
function qualified({ kind, file, plugin }: Found, name: string): string[] {
  if (!slug(name)) return [];
  const above = file.split('/').slice(0, kind === 'skill' ? -2 : -1);
  const folders = above.filter((folder) => !Object.values(FOLDERS).includes(folder)).reverse();
  const prefixes = plugin.root === '.' ? folders : [plugin.name ?? path.posix.basename(plugin.root), ...folders];
  const [byKind, byPlace] = [`${name}-${kind}`, prefixes.map((prefix) => `${prefix}-${name}`)];
  return kind === 'skill' ? [...byPlace, `${name}-2`, `${name}-3`] : [byKind, ...byPlace];
}

function convert(tree: Tree, found: Found, entry: Entry, name: string, pack: string): ReadItem {
  const given = [entry.body, String(entry.fields['allowed-tools'] ?? '')];
  // Only skills have a folder of their own to copy files into.
  const skill = entry.kind === 'skill' ? new SkillFiles(tree, found, given) : undefined;
  const origins = new Set([found.file]);
  const [body = '', tools] = (skill?.texts ?? given).map((text) => withPackRoot(tree, found, text, pack, origins));
  const note = skill ? rootVariableNote(tree, found, skill.files, pack, origins) : '';
  const file = itemFile({ kind: entry.kind, name });
  const text = entryText(
    {
      ...entry,
      body: note ? body.trimEnd() + note : body,
      fields: { ...entry.fields, ...(tools && { 'allowed-tools': tools }) },
    },
    name,
  );
  const files: Tree = new Map(
    [...(skill?.files ?? [])].map(([inner, content]) => [`${path.posix.dirname(file)}/${inner}`, content]),
  );
  files.set(file, { content: Buffer.from(text), executable: false });
  const item = requireFilledIn(parseItem(entry.kind, text, file, pack), text);
  return { item, origins: [...origins], plugin: found.plugin.name, files };
}
