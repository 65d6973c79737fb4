import { expect, test } from 'vitest';
import { itemId } from '../../src/catalog/item.ts';
import { readPack } from '../../src/packs/read/read-pack.ts';
import { sortedTree } from '../../src/packs/tree.ts';
import { skill } from './support.ts';

/** Each item's id, with the file that it came from. The layouts are those of packs on npm. */
function read(...names: string[]) {
  const fileOf = (name) => ({ content: Buffer.from(skill('x', name)), executable: false });
  const { items } = readPack(sortedTree(new Map(names.map((name) => [name, fileOf(name)]))), 'kit');
  return items.map(({ item, origins }) => `${itemId(item)} ${origins[0]}`);
}

test('commands beside a skills folder are found, wherever that is', () => {
  expect(read('claude/skills/x/SKILL.md', 'claude/commands/go.md', 'lib/commands/no.md')).toEqual([
    'skill:x claude/skills/x/SKILL.md',
    'command:go claude/commands/go.md',
  ]);
});

test('copies for each harness give one skill', () => {
  const names = ['antigravity', 'claude-code', 'github-copilot'].map((to) => `t/${to}-skills/skills/x/SKILL.md`);
  expect(read(...names)).toEqual([`skill:x ${names[1]}`]);
});

test('a translation does not take the name of the original', () => {
  expect(read('skills/x/SKILL.md', 'skills-zh/x/SKILL.md')[0]).toBe('skill:x skills/x/SKILL.md');
});
