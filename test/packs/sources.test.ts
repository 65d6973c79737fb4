import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameKey } from '../../src/catalog/outside/names.ts';
import { findSite } from '../../src/install/site.ts';
import { forbiddenSource } from '../../src/packs/policy.ts';
import { readPack } from '../../src/packs/read/read-pack.ts';
import { parseSource } from '../../src/packs/source.ts';
import { TreeBuilder } from '../../src/packs/tree.ts';
import { sandbox } from '../support/index.ts';

const host = { home: '/home/dev', cwd: '/app', env: {}, platform: 'linux', now: Date.now };
const GITHUB = 'https://github.com/acme/kit';

test.each([
  ['acme/kit#v1', { url: `${GITHUB}.git`, ref: 'v1' }],
  ['acme/kit/plugins/a', { url: `${GITHUB}.git`, within: 'plugins/a' }],
  [`${GITHUB}/tree/main/skills/pdf`, { url: GITHUB, ref: 'main', within: 'skills/pdf' }],
  [
    'git@example.test:acme/kit.git#feature/x:skills',
    { url: 'git@example.test:acme/kit.git', ref: 'feature/x', within: 'skills' },
  ],
  ['../kit#v2', { kind: 'git', url: '/kit', ref: 'v2' }],
  ['~/my kit', { folder: '/home/dev/my kit' }],
  ['npm:@acme/kit@^2.0.0', { name: '@acme/kit', range: '^2.0.0' }],
])('reads the source %s', (text, source) => expect(parseSource(host, text, '/app')).toMatchObject(source));

test.each([
  'ext::sh -c x',
  '--upload-pack=x',
  'acme/kit#--upload-pack=x',
  'acme/kit#main:../..',
  'npm:a@git+ssh://x',
  'npm:a@x.tgz',
])('refuses the source %s', (text) => expect(() => parseSource(host, text, '/app')).toThrow());

test('an allowed source is allowed in every spelling, and look-alikes are not', () => {
  const box = sandbox({
    files: {
      'tack.toml': '[policy]\nsources = ["acme/*", "npm:@acme/*", "./vendor/*", "https://git.example.test/team/*"]',
    },
  });
  const isAllowed = (source: string) => !forbiddenSource(findSite(box.host, 'project'), source);
  const good = [
    'acme/kit#v1',
    `${GITHUB}.git`,
    'git@github.com:Acme/kit.git',
    'npm:@acme/kit@1',
    './vendor/a',
    'ssh://git@git.example.test/team/a/b',
  ];
  const bad = [
    'acme-x/kit',
    'https://github.com/acme/../evil/kit',
    'https://evil.test/github.com/acme/kit',
    'npm:acme',
    './vendor/../../x',
    'git@github.com:acme/../evil/kit',
  ];
  expect([good.filter(isAllowed), bad.filter(isAllowed)]).toEqual([good, []]);
});

test('whatever a pack holds, its items have distinct names and their files stay in their own folders', () => {
  const part = fc.constantFrom('skills', 'agents', 'commands', 'a', 'b', '..', '.', '.git', 'c\\d', '');
  const folder = fc.array(part, { maxLength: 3 });
  const file = fc
    .tuple(folder, fc.constantFrom('SKILL.md', 'a.md', 'x.sh'))
    .map(([parts, name]) => [...parts, name].join('/'));
  const text = fc
    .tuple(fc.oneof(part, fc.string()), file)
    .map(
      ([name, link]) => `---\nname: ${JSON.stringify(name)}\ndescription: d\n---\n[x](../${link}) {baseDir}/${link}`,
    );
  const links = fc.array(fc.tuple(folder, folder), { maxLength: 3 });
  fc.assert(
    fc.property(fc.array(fc.tuple(file, text), { maxLength: 20 }), links, (files, pairs) => {
      const builder = new TreeBuilder('kit');
      for (const [name, content] of files) builder.addFile(name, { content: Buffer.from(content), executable: false });
      for (const [name, target] of pairs) builder.addLink(name.join('/'), target.join('/'));
      const { items } = readPack(builder.build(), 'kit');
      expect(new Set(items.map(({ item }) => nameKey(item))).size).toBe(items.length);
      for (const { item, files: own } of items) {
        for (const name of own.keys())
          expect(name).toMatch(new RegExp(`^${item.kind}s/${item.name}(\\.md$|/(?!.*\\.\\.))`));
      }
    }),
    { seed: 8, numRuns: 300 },
  );
});
