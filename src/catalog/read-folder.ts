import path from 'node:path';
import { errorMessage } from '../base/errors.ts';
import { listFolder, readStrictly } from '../base/files.ts';
import { FOLDERS, type Item, KINDS, type Kind } from './item.ts';
import { parseItem } from './parse.ts';
import { requireFilledIn } from './scaffold.ts';

export function itemFiles(root: string, kind: Kind): string[] {
  const folder = path.join(root, FOLDERS[kind]);
  const names = listFolder(folder).map((entry) => entry.name);
  if (kind === 'skill') return names.sort().map((name) => path.join(folder, name, 'SKILL.md'));
  const ending = kind === 'mcp' ? '.toml' : '.md';
  return names
    .filter((name) => name.toLowerCase().endsWith(ending))
    .sort()
    .map((name) => path.join(folder, name));
}

/** The items under a folder laid out like `catalog/`. A bad item is named in `problems` and hides no other. */
export function readItemFolder(root: string, source: string): { items: Item[]; problems: string[] } {
  const items: Item[] = [];
  const problems: string[] = [];
  for (const kind of KINDS) {
    for (const file of itemFiles(root, kind)) {
      try {
        const text = readStrictly(file);
        if (text !== undefined) items.push(requireFilledIn(parseItem(kind, text, file, source), text));
      } catch (error) {
        problems.push(errorMessage(error));
      }
    }
  }
  return { items, problems };
}
