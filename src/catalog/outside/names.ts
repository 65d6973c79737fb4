import { shortHash } from '../../base/hash.ts';
import { shorten } from '../../base/words.ts';
import type { Item } from '../item.ts';

const MAX_LENGTH = 64;

/** The nearest valid item name. Empty when the text has no ASCII letter or digit. */
export function slug(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_LENGTH)
    .replace(/^-|-$/g, '');
}

/** The same for a rule, whose name may be in any script. */
export function ruleSlug(text: string): string {
  if (!/\p{Lo}/u.test(text)) return slug(text);
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{Ll}\p{Lo}\p{M}0-9]+/gu) ?? [];
  return shorten(words.join('-'), MAX_LENGTH).replace(/-?…$/, '');
}

/** Skills, commands and agents share one set of names, because some harnesses install all three as skills. */
export function nameKey({ kind, name }: Pick<Item, 'kind' | 'name'>): string {
  return `${kind === 'command' || kind === 'agent' ? 'skill' : kind}:${name}`;
}

/** The first wish that is a valid and free name, else one made from `unique`. */
export function freeName(kind: Item['kind'], wishes: string[], unique: string, taken: { has(key: string): boolean }) {
  const valid = wishes.map(slug).filter(Boolean);
  const free = valid.find((name) => !taken.has(nameKey({ kind, name })));
  return free ?? slug(`${(valid[0] ?? kind).slice(0, MAX_LENGTH - 9)}-${shortHash(unique).slice(0, 8)}`);
}
