import type { PackConfig } from '../../packs/config.ts';
import { type Item, itemId } from '../item.ts';
import { freeName, nameKey } from './names.ts';

export interface Offer {
  config: PackConfig;
  items: Item[];
}

export function isPicked({ all, items }: PackConfig): (item: Item) => boolean {
  const named = new Set(items);
  return (item) => named.has(itemId(item)) || (all === true && item.kind !== 'mcp' && item.kind !== 'context');
}

/**
 * One list with unique names. Own items take a name before a pack's picks do, and those before built-in items, which
 * they replace. Any other item that finds its name taken gets its source in front.
 */
export function joinItems(builtIn: Item[], own: Item[], packs: Offer[], findable: Item[] = []): Item[] {
  const replaceable = new Map(builtIn.map((item) => [nameKey(item), item]));
  const joined = new Map(replaceable);
  const displaced: Item[] = [];
  const add = (item: Item, pick: Item['pick']) => {
    const key = nameKey(item);
    const replaced = pick === 'always' ? replaceable.get(key) : undefined;
    // A context is installed only while it is the active one.
    const placed = { ...item, pick: item.kind === 'context' ? 'by-name' : pick } as Item;
    if (replaced) {
      replaceable.delete(key);
      const triggers = item.triggers.length > 0 ? item.triggers : replaced.triggers;
      joined.set(key, { ...placed, module: item.module ?? replaced.module, replaces: replaced.replaces, triggers });
    } else if (joined.has(key)) displaced.push(placed);
    else joined.set(key, placed);
  };
  const placeDisplaced = () => {
    for (const item of displaced.splice(0)) {
      const name = freeName(item.kind, [`${item.source}-${item.name}`], `${item.source} ${itemId(item)}`, joined);
      joined.set(nameKey({ kind: item.kind, name }), { ...item, name });
    }
  };
  const offered = packs.map(({ config, items }) => ({ items, wanted: isPicked(config) }));
  for (const item of own) add(item, 'always');
  // An own item overrides a pack's too, and the pack's stays within reach under the longer name.
  const overridden = new Set(own.map(nameKey));
  for (const { items, wanted } of offered) {
    for (const item of items.filter(wanted)) add(item, overridden.has(nameKey(item)) ? 'by-name' : 'always');
  }
  for (const { items, wanted } of offered) for (const item of items) if (!wanted(item)) add(item, 'by-name');
  placeDisplaced();
  for (const item of findable) add(item, 'by-name');
  placeDisplaced();
  return [...joined.values()];
}
