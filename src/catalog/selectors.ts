import { UsageError } from '../base/errors.ts';
import { closest } from '../base/words.ts';
import type { Catalog } from './catalog.ts';
import { findSuccessor } from './ecc-names.ts';
import { FOLDERS, type Item, itemId, KINDS } from './item.ts';

/** Hooks are chosen and left out like an item, though they are code. */
export const HOOKS = 'hooks';

export type Choice = Item | typeof HOOKS;

/**
 * What a name stands for: `hooks`, a kind (`agents`), `module:x`, `stack:x`, `profile:x`, `kind:name`, a bare item,
 * module or stack name, or ECC's name for any of these. An ECC name that has no item here stands for nothing.
 */
export function resolveSelector(catalog: Catalog, typed: string): Choice[] {
  const found = lookUp(catalog, typed.trim().toLowerCase());
  if (found) return found;
  if (findSuccessor(typed)) return [];
  throw unknownName(catalog, typed);
}

function unknownName(catalog: Catalog, typed: string): UsageError {
  const name = typed.slice(typed.indexOf(':') + 1).toLowerCase();
  const namesakes = catalog.items.filter((item) => item.name === name).map(itemId);
  const names = catalog.items.flatMap((item) => [item.name, ...(item.module ? [item.module] : [])]);
  const unread = catalog.problems.find((problem) => problem.split(/[\\/.]/).includes(name));
  if (unread)
    return new UsageError(`"${typed}" could not be read: ${unread}`, { hint: '`tack lint` checks your items.' });
  const likely = namesakes.length > 0 ? namesakes : closest(name, names);
  return new UsageError(`Nothing in the catalog is called "${typed}".`, {
    hint: `${likely.length > 0 ? `Did you mean ${likely.join(', ')}? ` : ''}\`tack consult\` searches by what you need.`,
  });
}

function lookUp(catalog: Catalog, selector: string): Choice[] | undefined {
  if (selector === HOOKS) return [HOOKS];
  const [, family, name = selector] = /^([a-z]+):(.+)$/.exec(selector) ?? [];
  const own = <T>(table: Record<string, T>, key: string) => (Object.hasOwn(table, key) ? table[key] : undefined);
  const group =
    family === 'profile'
      ? own(catalog.profiles, name)?.include
      : own(catalog.aliases, family === 'module' ? name : selector);
  if (group) return group.flatMap((member) => lookUp(catalog, member) ?? []);

  const inFamily = (...families: string[]) => family === undefined || families.includes(family);
  const tests: ((item: Item) => boolean | undefined)[] = [
    (item) => family === undefined && FOLDERS[item.kind] === name && item.pick !== 'by-name',
    // `research` is a module and a context, and contexts are switched on, not added.
    (item) => item.name === name && (item.kind === 'context' ? family === 'context' : inFamily(item.kind)),
    (item) => inFamily('module') && item.module === name,
    (item) => inFamily('stack', 'lang', 'framework') && item.stacks.includes(name) && item.kind !== 'mcp',
    (item) => KINDS.some((kind) => inFamily(kind) && item.replaces.includes(`${kind}:${name}`)),
  ];
  for (const test of tests) {
    const items = catalog.items.filter(test);
    if (items.length > 0) return items;
  }
  return undefined;
}

export function choiceId(choice: Choice): string {
  return choice === HOOKS ? HOOKS : itemId(choice);
}
