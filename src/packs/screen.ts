import fs from 'node:fs';
import path from 'node:path';
import { itemId } from '../catalog/item.ts';
import type { Report } from '../catalog/outside/pack-cache.ts';
import { HOOKS } from '../catalog/selectors.ts';
import { groupBy } from '../install/entries.ts';
import type { Finding } from '../scan/finding.ts';
import { isError, scanPaths } from '../scan/scan.ts';
import type { ReadItem, ReadPack } from './read/read-pack.ts';
import { filesNamed } from './read/runnables.ts';
import { type Tree, textAt, writeTree } from './tree.ts';

/** An item's own file or folder: `skills/name`, `agents/name`, `mcp/name`. */
const ownerOf = (file: string) => /^[^/]+\/[^/.]+/.exec(file)?.[0] ?? '';

/**
 * Scans items as they would be installed, since converting one can bring out what its source hid, such as a YAML escape.
 * What runs from the pack's own files is scanned there.
 */
export function screenPack(folder: string, tree: Tree, { items, hooks }: ReadPack): Pick<Report, 'findings' | 'held'> {
  const installed = groupBy(
    [...scanPaths(path.join(folder, 'items')).findings, ...scanServers(folder, items)],
    ({ file }) => ownerOf(file),
  );
  const scanSource = (files: string[]) =>
    files.length > 0 ? scanPaths(path.join(folder, 'source'), [...new Set(files)]).findings : [];
  const byOwner: [string, Finding[]][] = [
    ...items.map((entry): [string, Finding[]] => [
      itemId(entry.item),
      [
        ...(installed.get(ownerOf(entry.item.file)) ?? []).map((finding) => inSource(finding, entry, tree)),
        ...scanSource(entry.origins.slice(1)),
      ],
    ]),
    [HOOKS, scanSource(hooks.flatMap(({ file, root, command }) => [file, ...filesNamed(tree, root, command)]))],
  ];
  const held = byOwner.flatMap(([id, found]) => (found.some(isError) ? [[id, found.filter(isError)]] : []));
  return { findings: byOwner.flatMap(([, found]) => found), held: Object.fromEntries(held) };
}

/** Each in a file of its own, so that one bad server does not hold back those declared beside it. */
function scanServers(folder: string, items: ReadItem[]): Finding[] {
  const files: Tree = new Map();
  for (const { item, launch } of items) {
    if (item.kind !== 'mcp') continue;
    const entry = launch ?? ('url' in item.server ? item.server : { ...item.server, env: item.server.values });
    const content = Buffer.from(JSON.stringify({ mcpServers: { [item.name]: entry } }));
    files.set(`mcp/${item.name}/.mcp.json`, { content, executable: false });
  }
  if (files.size === 0) return [];
  const scratch = path.join(folder, 'servers');
  writeTree(files, scratch);
  const { findings } = scanPaths(scratch);
  fs.rmSync(scratch, { recursive: true });
  return findings;
}

/** Points a finding at the file and line that the pack's author would look at. */
function inSource(finding: Finding, { item, origins, files }: ReadItem, tree: Tree): Finding {
  const [main = finding.file] = origins;
  const inner = finding.file.slice(ownerOf(finding.file).length + 1).replace(/SKILL\.linked\.md$/, 'SKILL.md');
  if (item.kind === 'skill' && finding.file !== item.file) {
    const file = inner.startsWith('_pack/') ? inner.slice('_pack/'.length) : path.posix.join(main, '..', inner);
    return { ...finding, file };
  }
  const sought = item.kind === 'mcp' ? `"${item.name}"` : textAt(files, item.file)?.split('\n')[finding.line - 1];
  const index =
    textAt(tree, main)
      ?.split('\n')
      .findIndex((line) => sought && line.includes(sought)) ?? -1;
  return { ...finding, file: main, line: index < 0 ? finding.line : index + 1 };
}
