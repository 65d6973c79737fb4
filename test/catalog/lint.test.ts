import { expect, test } from 'vitest';
import { readBody } from '../../src/catalog/content.ts';
import { KINDS } from '../../src/catalog/item.ts';
import { REPO, sandbox } from '../support/index.ts';

const skill = (name, body = 'Do it.', more = '') => ({
  [`.tack/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: About ${name}.\n${more}---\n\n${body}\n`,
});

test('the built-in catalog has no finding', () => {
  const { checked, findings } = sandbox().json(['lint', `${REPO}/catalog`]);
  expect(findings).toEqual([]);
  expect(checked).toBeGreaterThan(200);
});

test("in a harness's folder, our installed copies are left out and the user's own items are checked", () => {
  const box = sandbox();
  for (const scope of ['project', 'user']) box.tack(['setup', '--yes', '--target', 'claude', '--scope', scope]);
  for (const folder of ['.claude/skills', '.claude', box.path('~/.claude/skills')]) {
    const { installed, ...rest } = box.json(['lint', folder]);
    expect(rest, folder).toMatchObject({ checked: 0, findings: [] });
    expect(installed).toBeGreaterThan(5);
  }
  box.write({
    '.claude/skills/mine/SKILL.md': box.read('.claude/skills/tdd/SKILL.md').replace('name: tdd', 'name: mine'),
  });
  const { checked, findings } = box.json(['lint', box.path('.claude/skills')], { cwd: box.root });
  expect(checked).toBe(1);
  expect(findings.map(({ message }) => message).join()).toContain('near-duplicate of command:tdd');
});

test('a new item of each kind fails lint until it is filled in, and is never overwritten', () => {
  const box = sandbox();
  expect(box.json(['new', 'skill', 'x', '--dry-run']).created).toBe(false);
  expect(box.exists('.tack')).toBe(false);
  const files = KINDS.map(
    (kind) => box.json(['new', kind, `our-${kind}`, '--description', `A "${kind}": 我们的\n# one`]).file,
  );
  expect(box.json(['lint'])).toMatchObject({ checked: 6, errors: 6, warnings: 0 });
  for (const file of files) box.write({ [file]: box.read(file).replaceAll('FILL IN: ', '') });
  expect(box.tack(['lint', '--strict']).code).toBe(0);
  expect(box.tack(['new', 'skill', 'our-skill']).stderr).toContain('already exists');
  for (const name of ['../up', 'Upper', '']) expect(box.tack(['new', 'rule', name]).code).toBe(2);
});

test.each([
  ['error', /not valid YAML/, skill('a', 'Text.', 'metadata:\n  a: [\n')],
  ['error', /has no SKILL.md/, { '.tack/skills/a/README.md': 'Text.' }],
  ['error', /no text below/, skill('a', '')],
  ['error', /references\/gone.md does not exist/, skill('a', 'Read `references/gone.md`.')],
  ['error', /outside the skill/, skill('a', 'See [this](../../../README.md).')],
  ['error', /no item for `tack show nope`/, skill('a', '`tack show nope` prints it.')],
  ['error', /agent:planner has the same name/, skill('planner')],
  ['warning', /Nothing mentions references\/x.md/, { ...skill('a'), '.tack/skills/a/references/x.md': 'Text.' }],
  ['warning', /in place of \$1/, skill('a', "Run `awk '{print $1}'`.")],
  ['warning', /501 lines/, skill('a', 'Line.\n'.repeat(501))],
  ['warning', /always on/, { '.tack/rules/a.md': `---\ndescription: A.\n---\n${'Always do it. '.repeat(200)}` }],
  ['warning', /Did you mean python/, skill('a', 'Text.', 'metadata:\n  stacks: pythn\n')],
  ['warning', /specification.*origin/, skill('a', 'Text.', 'origin: elsewhere\n')],
  [
    'warning',
    /near-duplicate of skill:redis/,
    skill('a', readBody({ file: `${REPO}/catalog/skills/redis/SKILL.md` }).replaceAll('key', 'name')),
  ],
])('%s: %s', (severity, message, files) => {
  const box = sandbox({ git: false, files });
  expect(box.json(['lint']).findings).toEqual([
    expect.objectContaining({ severity, message: expect.stringMatching(message) }),
  ]);
  expect(box.tack(['lint']).code).toBe(severity === 'error' ? 1 : 0);
});

test('files as people save them are clean, at whichever level lint is pointed', () => {
  const body =
    'See [notes](references/我的%20notes.md#top), [web](https://example.com) and `a[0](b)`.\n\n```\n[x](gone.md)\n```';
  const [[file, text]] = Object.entries(skill('a', body));
  const box = sandbox({
    files: { [file]: `\ufeff${text.replaceAll('\n', '\r\n')}`, '.tack/skills/a/references/我的 notes.md': 'Text.' },
  });
  for (const target of ['.tack', '.tack/skills', '.tack/skills/a', file]) {
    expect(box.json(['lint', target])).toMatchObject({ checked: 1, findings: [] });
  }
  expect(box.tack(['lint', 'missing']).code).toBe(2);
});
