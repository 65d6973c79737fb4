import path from 'node:path';
import type { Catalog } from '../catalog/catalog.ts';
import { findSuccessor } from '../catalog/ecc-names.ts';
import { itemsNamed } from '../catalog/find-item.ts';
import { itemId } from '../catalog/item.ts';
import { textAt } from '../harness/dialect-tools.ts';
import { recordsIn } from './json-lines.ts';
import { claudeFolder } from './places.ts';
import type { Move } from './step.ts';

/** One of ECC's slash commands that the user has typed. */
export interface Habit {
  typed: string;
  /** What to type or ask for now. */
  now: string;
  /** What has to be installed for that. */
  item?: string;
}

/** ECC installs all of its commands, and we only some. The history of prompts tells which of the rest would be missed. */
export function readHabits({ host }: Move, catalog: Catalog): Habit[] {
  const names = recordsIn(path.join(claudeFolder(host), 'history.jsonl')).flatMap(
    (entry) =>
      /^\/(?:(?:ecc|everything-claude-code):)?([\w-]+)(?:\s|$)/.exec(textAt(entry, 'display') ?? '')?.[1] ?? [],
  );
  return [...new Set(names)].flatMap((name): Habit[] => {
    const typed = `/${name}`;
    const [item] = itemsNamed(catalog.items, typed);
    if (item) {
      const now = item.kind === 'command' ? `/${item.name}` : `the ${item.kind} ${item.name}`;
      return [{ typed, now, item: itemId(item) }];
    }
    const successor = findSuccessor(`command:${name}`);
    if (!successor) return [];
    return [{ typed, now: successor.to === 'feature' ? `tack ${successor.command}` : `see \`tack show ${typed}\`` }];
  });
}
