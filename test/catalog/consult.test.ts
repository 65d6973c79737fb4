import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtInCatalog } from '../../src/catalog/catalog.ts';
import { readItemFolder } from '../../src/catalog/read-folder.ts';
import { searchCatalog } from '../../src/catalog/search/search.ts';
import { Agent } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';
import { measure, REQUEST_SETS, readRequests } from './accuracy.ts';
import { writeManySkills } from './many-items.ts';

const { items } = builtInCatalog();

test.each(fs.readdirSync(REQUEST_SETS))('ranking and the pointer hold their floors on %s', (file) => {
  const result = measure(sandbox({ git: false }).host, readRequests(file));
  expect(result.top1).toBeGreaterThan(0.8);
  expect(result.top5).toBeGreaterThan(0.92);
  expect(result.chineseTop5).toBeGreaterThan(0.9);
  expect(result.pointerRight).toBeGreaterThan(0.93);
  expect(result.counts.pointers).toBeGreaterThan(result.counts.needs / 3);
});

test.each([
  ['reviewing-code', '代码审查 代码评审 代码审核 代码审阅 代码走查 审代码'],
  ['systematic-debugging', '调试 排错 除错 排障 故障排查'],
  ['security-review', '安全审计 安全审查 身份验证 身份认证 权限控制'],
  ['error-handling', '错误处理 异常处理 容错'],
  ['deploying-safely', '部署 发版 持续集成 持续交付'],
  ['test-driven-development', '单元测试 单测 集成测试'],
  ['e2e-testing', '端到端测试 自动化测试'],
  ['git-workflow', '版本控制 分支管理'],
  ['refactor', '重构 代码重构 代码整理'],
  ['build-fixer', '编译错误 编译报错 构建失败'],
  ['performance-optimizer', '性能优化 性能调优 内存泄漏 内存泄露'],
  ['node-package-managers', '依赖升级 依赖管理'],
])('%s is among the first three for everyday Chinese terms', (name, terms) => {
  const { host } = sandbox({ git: false });
  const found = (term) => searchCatalog(host, term, { items, stacks: [], limit: 3 }).map(({ item }) => item.name);
  expect(terms.split(' ').filter((term) => !found(term).includes(name))).toEqual([]);
});

test('results name the item, its kind and what it replaces', () => {
  const box = sandbox();
  const { results } = box.json(['consult', 'pytest-django', 'database access not allowed', '--limit', '2']);
  expect(results).toHaveLength(2);
  expect(results[0]).toMatchObject({ name: 'django-testing', kind: 'skill' });
  expect(results[0].replaces).toContain('django-tdd');
  expect(box.json(['consult', 'review my changes', '--kind', 'agent']).results[0].kind).toBe('agent');
  expect(box.json(['consult', 'zzzqqq']).results).toEqual([]);
  for (const args of [[' '], ['x', '--limit', '0']]) expect(box.tack(['consult', ...args]).code).toBe(2);
});

test("the project's stack settles a tie, and a stack that is named beats it", () => {
  const first = (box, need) => box.json(['consult', need]).results[0].name;
  const mysql = sandbox({ files: { 'package.json': '{"dependencies":{"mysql2":"^3"}}' } });
  const postgres = sandbox({ files: { 'package.json': '{"dependencies":{"pg":"^8"}}' } });
  expect(first(mysql, 'deadlock and a slow query')).toBe('mysql');
  expect(first(postgres, 'deadlock and a slow query')).toBe('postgres');
  expect(first(mysql, 'deadlock and a slow query in postgres')).toBe('postgres');
});

test('any text is a safe need', () => {
  const { host } = sandbox({ git: false });
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('"', 'OR', 'NEAR(', '*', 'text:', '数据库', 'constructor'),
  );
  const isRanked = (pieces) =>
    searchCatalog(host, pieces.join(' '), { items, stacks: [] }).every(({ score }) => score > 0 && score < Infinity);
  fc.assert(fc.property(fc.array(piece), isRanked), { seed: 6, numRuns: 150 });
});

test("a team's item is found, in Chinese too, and an edit to it counts at once", () => {
  const skill = (body) => ({
    '.tack/skills/ledger/SKILL.md': `---\ndescription: Roll back a Quokka payment.\n---\n${body}`,
  });
  const box = sandbox({ files: skill('Ask the wombat.') });
  const names = (need) => {
    const all = [...items, ...readItemFolder(box.path('.tack'), 'team').items];
    return searchCatalog(box.host, need, { items: all }).map(({ item }) => item.name);
  };
  expect(names('wombat')).toEqual(['ledger']);
  expect(names('支付怎么回滚')).toContain('ledger');
  box.write(skill('Ask the numbat.'));
  fs.utimesSync(box.path('.tack/skills/ledger/SKILL.md'), 1, 1);
  expect(names('wombat')).toEqual([]);
  expect(names('numbat')).toEqual(['ledger']);
  for (const file of fs.readdirSync(`${box.data}/cache/catalog`))
    box.write({ [`${box.data}/cache/catalog/${file}`]: 'damaged'.repeat(999) });
  expect(names('numbat')).toEqual(['ledger']);
});

test('among 2,000 items the one that fits still comes first', () => {
  const box = sandbox({ git: false });
  const pack = writeManySkills(box.path('pack'), 2000 - items.length);
  pack.at(-1).description = 'Feed the axolotl.';
  const first = (need) => searchCatalog(box.host, need, { items: [...items, ...pack] })[0].item;
  expect(first('my axolotl is hungry')).toBe(pack.at(-1));
  expect(first('postgres planner ignores my index').name).toBe('postgres');
});

test('the prompt hook points to a skill once, and is otherwise silent', () => {
  const box = sandbox();
  const agent = new Agent(box);
  const need = 'postgres planner ignores my index and does a seq scan';
  const pointer = (from, prompt) => from.prompt(prompt).context?.match(/.*tack show.*/)?.[0];
  for (const prompt of ['ok', 'rename this variable to total', `/plan ${need}`])
    expect(pointer(agent, prompt)).toBeUndefined();
  expect(pointer(agent, need)).toContain('`tack show postgres`');
  expect(pointer(agent, need)).toBeUndefined();
  expect(pointer(new Agent(box, { harness: 'gemini' }), need)).toContain('`tack show postgres`');
});

test('the plain command and the one with options agree, before and after team items are cached', () => {
  const description = `Feed the quokka. ${'More. '.repeat(100)}`;
  const box = sandbox({ files: { '.tack/skills/feeding/SKILL.md': `---\ndescription: ${description}\n---\nLeaves.` } });
  box.tack(['trust', '--yes']);
  const [first, ...rest] = [[], [], ['--limit', '5']].map(
    (more) => box.tack(['consult', 'quokka', 'food', ...more]).stdout,
  );
  expect(first).toMatch(/^feeding +skill +Feed the quokka.{0,120}\.\.\.$/m);
  expect(rest).toEqual([first, first]);
});
