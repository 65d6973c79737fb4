import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/index.ts';

/** 金额 in GBK. */
const GBK = Buffer.concat([Buffer.from('---\ndescription: x\n---\n'), Buffer.from([0xbd, 0xf0, 0xb6, 0xee])]);

test('items with Chinese names reach the other harness, and are not listed twice in their own', () => {
  const box = sandbox({
    files: {
      '.cursor/rules/金额 规则.mdc': '---\ndescription: 金额\nglobs: 源码/**，测试/**\n---\n用整数。\n',
      '.claude/commands/提交.md': '提交代码。\n',
      '.claude/agents/审查.md': '---\nname: 审查\ndescription: 审查代码\n---\n找问题。\n',
      '.claude/skills/发布/SKILL.md': '---\nname: 发布\ndescription: 发布时用\n---\n先测试。\n',
      '.claude/rules/old.md': GBK,
    },
  });
  const list = (folder: string) => fs.readdirSync(box.path(folder));
  const { skipped } = box.json(['import', '--target', 'claude,codex', '--profile', 'none', '--yes']);
  expect(skipped).toEqual([expect.stringMatching(/old\.md.*not UTF-8/)]);
  expect(box.read('.claude/rules/tack-金额-规则.md')).toMatch(/- "?源码\/\*\*"?\n +- "?测试/);
  expect([list('.claude/skills'), list('.claude/agents')]).toEqual([['发布'], ['审查.md']]);
  expect(list('.agents/skills')).toHaveLength(2);

  const [numbered] = list('.tack/commands');
  box.write({ '.tack/commands/tijiao.md': box.read(`.tack/commands/${numbered}`).replace(/command-\w+/, 'tijiao') });
  fs.rmSync(box.path(`.tack/commands/${numbered}`));
  expect(box.json(['import', '--yes']).imported).toEqual([]);
});

test('asking for an item that cannot be read says why', () => {
  const box = sandbox({ files: { '.tack/rules/money.md': GBK } });
  box.tack(['trust', '--yes']);
  expect(box.tack(['show', 'money']).stderr).toContain('money.md: it is not UTF-8');
  expect(box.tack(['memory', 'save', '--title', 'x', '--body-file', '.tack/rules/money.md']).stderr).toContain('UTF-8');
});
