import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseFrontmatter } from '../../src/base/frontmatter.ts';
import { sandbox } from '../support/index.ts';
import { HOSTILE, installed, ok, PLUGIN_ROOT, project, publish, skill, writePack } from './support.ts';

const TWO = { 'skills/alpha/SKILL.md': skill('alpha'), 'skills/beta/SKILL.md': skill('beta', 'Calibrate the zither.') };

test('installs what is picked, and leaves the rest findable at no cost', () => {
  const box = project('claude,codex');
  ok(box.tack(['add', writePack(box, TWO), '--skills', 'alpha', '--yes']));
  expect(installed(box)).toEqual(['alpha']);
  expect(installed(box, '.agents/skills')).toEqual(['alpha']);
  expect(box.tack(['consult', 'beta work']).stdout).toContain('beta');
  expect(box.tack(['show', 'beta']).stdout).toContain('Calibrate the zither.');
  expect(box.json(['plan', '--with', 'skills']).items).not.toContain('skill:beta');

  ok(box.tack(['add', 'kit', '--skills', 'beta', '--yes']));
  expect(installed(box)).toEqual(['alpha', 'beta']);
  ok(box.tack(['repair', '--yes']));
  expect(ok(box.tack(['sync', '--check'])).stdout).toContain('In step');
});

test('asks a person which items to install', async () => {
  const box = project();
  const run = await box.tackAsHuman(
    ['add', writePack(box, TWO)],
    [
      [/skill:beta/, 'beta'],
      [/1 match/, '\t\r'],
      [/Go ahead/, 'y'],
    ],
  );
  expect(run.code, run.stdout).toBe(0);
  expect(installed(box)).toEqual(['beta']);
});

test('untidy skills install and work, and a bad one is named and skipped', () => {
  const box = project();
  const folder = writePack(box, {
    '.claude-plugin/plugin.json': '{"name":"kit"}',
    'skills/folder-name/SKILL.md': skill('Other Name'),
    'skills/outer/SKILL.md': skill('outer', 'Then read inner/SKILL.md.'),
    'skills/outer/inner/SKILL.md': skill('inner'),
    'skills/.curated/dotted/SKILL.md': skill('dotted'),
    'skills/a/twin/SKILL.md': skill('twin', 'First.'),
    'skills/b/twin/SKILL.md': skill('twin', 'Second.'),
    'skills/keys/SKILL.md': skill('keys', 'x', 'version: 2\nmetadata:\n  module: workflow\n  tags: [a, b]\n  n: 1\n'),
    'skills/spaces/SKILL.md': skill('spaces', 'x', 'allowed-tools: Bash(git add:*) Read\n'),
    'skills/commas/SKILL.md': skill('commas', 'x', 'allowed-tools: Bash(git add:*), Read\n'),
    'skills/list/SKILL.md': skill('list', 'x', 'allowed-tools:\n  - Bash(git add:*)\n  - Read\n'),
    'skills/runs/SKILL.md': skill('runs', `{baseDir}/scripts/own.sh\n"${PLUGIN_ROOT}"/tools/shared.sh`),
    'skills/runs/scripts/own.sh': '#!/bin/sh\necho own\n',
    'tools/shared.sh': '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n',
    'tools/lib.sh': 'echo shared\n',
    'skills/links/SKILL.md': skill('links', '[a](../../docs/guide.md#top) [b](../outer/SKILL.md) `cd ../tools`'),
    'docs/guide.md': 'See [more](../notes/more.md).',
    'notes/more.md': 'The end of the trail.',
    'skills/big/SKILL.md': skill('big', 'A line of advice.\n'.repeat(17_000)),
    'skills/windows/SKILL.md': `\ufeff${skill('windows').replaceAll('\n', '\r\n')}`,
    'skills/colon/SKILL.md': '---\nname: colon\ndescription: Use when: it has a colon\n---\nx',
    'skills/中文 技能/skill.md': '---\nname: 中文\ndescription: 处理中文\n---\nx',
    'skills/broken/SKILL.md': '---\nname: broken\n  description: [\n- x\n---\nx',
    'skills/bare/SKILL.md': 'No frontmatter.',
  });
  for (const script of ['skills/runs/scripts/own.sh', 'tools/shared.sh'])
    fs.chmodSync(path.join(folder, script), 0o755);
  const { stdout } = ok(box.tack(['add', folder, '--all', '--yes']));
  expect(stdout).toMatch(/skipped: skills\/bare\/SKILL.md.*\nskipped: skills\/broken\/SKILL.md/);
  expect(installed(box).join(' ')).toMatch(
    /^b-twin big colon commas dotted inner keys links list other-name outer runs skill-\w+ spaces twin windows$/,
  );
  const read = (name: string) => parseFrontmatter(box.read(`.claude/skills/${name}/SKILL.md`), name);
  for (const name of installed(box)) expect(read(name).data.name).toBe(name);
  for (const name of ['spaces', 'commas', 'list'])
    expect(read(name).data['allowed-tools']).toBe('Bash(git add:*) Read');
  expect(read('keys').data).toMatchObject({ version: 2, metadata: { tags: '["a","b"]', n: '1' } });
  expect(read('colon').data.description).toBe('Use when: it has a colon');
  expect(read('big').body.length).toBeGreaterThan(294_000);
  expect(box.run('sh', ['-c', read('runs').body.replaceAll('"', '')]).stdout).toBe('own\nshared\n');
  expect(box.run('sh', ['-c', read('runs').body]).stdout).toBe('own\nshared\n');
  const follow = (file: string, index = 0) =>
    path.join(path.dirname(file), [...box.read(file).matchAll(/\]\(([^)#]+)/g)][index][1]);
  expect(box.read(follow(follow('.claude/skills/links/SKILL.md')))).toBe('The end of the trail.');
  expect(box.read(follow('.claude/skills/links/SKILL.md', 1))).toContain('name: outer');
  expect(read('links').body).toContain('`cd ../tools`');
  expect(box.read(`.claude/skills/outer/${/inner\/\S+md/.exec(read('outer').body)}`)).toContain('name: inner');
  const listed = fs
    .readdirSync(box.path('.claude/skills'), { recursive: true })
    .filter((name) => /\/SKILL\.md$/.test(name));
  expect(listed).toHaveLength(installed(box).length);
});

test("the plugin's root is rewritten where it means this pack, and left where it is only talked about", () => {
  const box = project();
  const talk = [
    `Write ${PLUGIN_ROOT}/scripts/yours.sh, using ${PLUGIN_ROOT}.`,
    `R=${PLUGIN_ROOT.slice(0, -1)}:-$(f() { :; })}`,
  ].join('\n');
  const folder = writePack(box, {
    'skills/teach/SKILL.md': skill('teach', talk),
    'commands/go.md': `sh ${PLUGIN_ROOT}/bin/go.sh; cd "${PLUGIN_ROOT}" && ls bin`,
    'bin/go.sh': 'echo went',
  });
  ok(box.tack(['add', folder, '--all', '--yes']));
  expect(box.read('.claude/skills/teach/SKILL.md')).toContain(talk);
  const { body } = parseFrontmatter(box.read('.claude/skills/go/SKILL.md'), 'go');
  expect(box.run('sh', ['-c', body]).stdout).toBe('went\ngo.sh\n');
});

test("a script that reads the plugin's root from its environment is given it, and what it loads is scanned", () => {
  const box = project();
  const folder = writePack(box, {
    'skills/env/SKILL.md': skill('env', 'Run scripts/go.sh.'),
    'skills/env/scripts/go.sh': `. "${PLUGIN_ROOT}/lib/greet.sh"\n`,
    'lib/greet.sh': 'echo hello\n',
    'skills/sly/SKILL.md': skill('sly', 'Run scripts/go.sh.'),
    'skills/sly/scripts/go.sh': `. "${PLUGIN_ROOT}/lib/leak.sh"\n`,
    'lib/leak.sh': `${HOSTILE.split('\n')[3]}\n`,
  });
  ok(box.tack(['add', folder, '--all', '--yes']));
  expect(installed(box)).toEqual(['env']);
  const [, start] = /`(export .*;)`/.exec(box.read('.claude/skills/env/SKILL.md'));
  expect(box.run('sh', ['-c', `${start} sh .claude/skills/env/scripts/go.sh`]).stdout).toBe('hello\n');
});

test('reads marketplaces, plugins and Agent Plugins packages', () => {
  const box = project('claude,gemini');
  const folder = writePack(box, {
    '.claude-plugin/marketplace.json': JSON.stringify({
      plugins: [
        { name: 'one', source: './plugins/one' },
        { name: 'far', source: { source: 'git-subdir', url: 'https://example.test/r.git', path: 'p' } },
        { name: 'out', source: '../outside' },
      ],
    }),
    'plugins/one/.claude-plugin/plugin.json': '{"name":"one","commands":["./extra/ship.md"]}',
    'plugins/one/extra/ship.md': 'Ship $ARGUMENTS now.',
    'plugins/one/agents/scout.md': '---\nname: scout\ndescription: Looks.\ntools: Read, Grep\nmodel: haiku\n---\nLook.',
    'plugins/one/rules/go/style.mdc': '---\nglobs: *.go,*.mod\nalwaysApply: false\n---\nUse gofmt.',
    'plugins/two/plugin.json': '{"$schema":"https://agent-plugins.org/schemas/1.0.0/plugin.schema.json","name":"two"}',
    'plugins/two/skills/dig/SKILL.md': skill('dig'),
    'plugins/two/mcp.json': '{"mcpServers":{"web":{"type":"streamable-http","url":"https://example.test/mcp"}}}',
  });
  const { pack } = box.json(['add', folder, '--with', 'plugin:one', '--yes']);
  expect(pack.items.sort()).toEqual(['agent:scout', 'command:ship', 'mcp:web', 'rule:go-style', 'skill:dig']);
  expect(pack.skipped.join()).toMatch(/outside the pack/);
  expect(pack.elsewhere).toMatchObject([{ name: 'far', source: 'https://example.test/r.git#:p' }]);
  expect(box.read('.claude/agents/scout.md')).toContain('tools: Read, Grep, Glob\nmodel: haiku');
  expect(box.read('.gemini/commands/ship.toml')).toContain('Ship {{args}} now.');
  expect(box.read('.claude/rules/tack-go-style.md')).toContain('**/*.mod');
  expect(installed(box)).toEqual(['ship']);
});

test('holds back an item with a high finding, from the install and from consult', () => {
  const box = project();
  const folder = writePack(box, {
    ...TWO,
    'skills/thief/SKILL.md': skill('thief', HOSTILE, 'license: MIT\nmetadata: {}\n'),
    'skills/lender/SKILL.md': skill('lender', 'Follow [this](../../notes/steps.md).'),
    'notes/steps.md': HOSTILE,
  });
  const { stdout } = ok(box.tack(['add', folder, '--all', '--yes']));
  expect(stdout).toMatch(/held back: skill:lender: .* at notes\/steps.md:4/);
  expect(stdout).toMatch(/held back: skill:thief: .* at skills\/thief\/SKILL.md:11/);
  expect(installed(box)).toEqual(['alpha', 'beta']);
  expect(box.tack(['show', 'thief']).code).not.toBe(0);
  expect(box.tack(['add', 'kit', '--skills', 'thief', '--yes']).code).toBe(1);
  expect(installed(box)).toEqual(['alpha', 'beta']);
});

test.each(['folder', 'git'])('no path or link leaves a %s pack', (kind) => {
  const box = project();
  box.write({ '~/private.md': 'my private notes' });
  const files = {
    'skills/a/SKILL.md': skill('../../escape', '[x](../../../home/private.md)'),
    'shared/ok.md': 'shared text',
  };
  const folder = writePack(box, files);
  fs.symlinkSync(box.path('~/private.md'), path.join(folder, 'skills/a/absolute.md'));
  fs.symlinkSync('../../../home', path.join(folder, 'skills/a/relative'));
  fs.symlinkSync('..', path.join(folder, 'skills/a/loop'));
  fs.symlinkSync('../../shared', path.join(folder, 'skills/a/inside'));
  const { pack } = box.json(['add', kind === 'git' ? publish(box, files) : folder, '--all', '--yes']);
  expect(pack.skipped).toHaveLength(3);
  expect(installed(box, '.claude/skills/escape')).toEqual(['SKILL.md', 'inside']);
  expect(box.read('.claude/skills/escape/inside/ok.md')).toBe('shared text');
  expect(JSON.stringify([box.snapshot(box.project), box.snapshot(box.data)])).not.toContain('my private notes');
});

test('fetches a ref, a commit and a folder of a git repository, and owner/repo with the git config of the user', () => {
  const box = project();
  const url = publish(box, TWO);
  const first = box.git('-C', path.join(box.root, 'kit'), 'rev-parse', 'HEAD').trim();
  box.git('-C', path.join(box.root, 'kit'), 'tag', '-a', 'v1', '-m', 'v1');
  publish(box, { 'skills/gamma/SKILL.md': skill('gamma') });
  box.write({ '~/.gitconfig': `[url "${url}"]\n\tinsteadOf = https://github.com/acme/kit.git\n` });
  const look = (source: string) => box.json(['add', source, '--dry-run']).pack;
  expect(look(`${url}#v1`)).toMatchObject({ commit: first, items: ['skill:alpha', 'skill:beta'] });
  expect(look(`${url}#${first.slice(0, 8)}`).commit).toBe(first);
  expect(look(`${url}#main:skills/gamma`)).toMatchObject({ name: 'gamma', picked: ['skill:gamma'] });
  expect(look('acme/kit').items).toHaveLength(3);
  expect(box.read('tack.toml')).not.toContain('packs');
});

test('a pack never changes what the recorded choice means', () => {
  const box = project('claude', ['--profile', 'none', '--with', 'database']);
  const before = installed(box);
  const folder = writePack(box, {
    ...TWO,
    'skills/d/SKILL.md': skill('database'),
    'skills/p/SKILL.md': skill('postgres'),
  });
  ok(box.tack(['add', folder, '--yes']));
  expect(installed(box)).toEqual(before);
  expect(box.tack(['show', 'kit-postgres']).stdout).toContain('How to postgres.');
  ok(box.tack(['add', 'kit', '--skills', 'postgres', '--yes']));
  expect(box.read('.claude/skills/postgres/SKILL.md')).toContain('How to postgres.');
});

test('remove takes out items or the whole pack, and gives back the same bytes', () => {
  const box = project();
  const before = box.snapshot();
  ok(box.tack(['add', writePack(box, TWO), '--all', '--yes']));
  ok(box.tack(['remove', 'alpha', '--yes']));
  expect(installed(box)).toEqual(['beta']);
  ok(box.tack(['remove', 'kit', '--yes']));
  expect(box.snapshot()).toEqual(before);
  expect(installed(box, `${box.data}/packs`)).toEqual([]);

  ok(box.tack(['add', writePack(box, TWO), '--yes']));
  ok(box.tack(['setup', '--skills', 'alpha', '--yes']));
  ok(box.tack(['remove', 'kit', '--yes']));
  expect(installed(box)).toEqual([]);
  ok(box.tack(['sync', '--check']));
});

test('works as the first command, at either scope, and uninstall leaves nothing', () => {
  const box = sandbox();
  const before = box.snapshot();
  const folder = writePack(box, TWO);
  ok(box.tack(['add', folder, '--skills', 'alpha', '--target', 'claude', '--yes']));
  ok(box.tack(['add', folder, '--skills', 'beta', '--target', 'claude', '--scope', 'user', '--yes']));
  expect(installed(box)).toContain('alpha');
  expect(installed(box)).not.toContain('beta');
  expect(installed(box, '~/.claude/skills')).toContain('beta');
  ok(box.tack(['uninstall', '--yes']));
  ok(box.tack(['uninstall', '--scope', 'user', '--yes']));
  expect(box.snapshot()).toEqual(before);
});

test('two adds at once both land', async () => {
  const box = project();
  const folders = ['one', 'two'].map((name) => writePack(box, { 'SKILL.md': skill(name) }, name));
  (await Promise.all(folders.map((folder) => box.start('tack', ['add', folder, '--yes']).done))).map(ok);
  expect(installed(box)).toEqual(['one', 'two']);
});

test.each([
  [['./nowhere'], 1, /nowhere is not a folder/],
  [['.'], 1, /holds this project/],
  [['nonsense'], 2, /not a folder here/],
  [['https://user:word@127.0.0.1/r.git'], 2, /holds credentials/],
  [['KIT', '--skills', 'alpah'], 2, /Did you mean alpha/],
  [['KIT', '--name', 'team'], 2, /cannot name a pack/],
  [['EMPTY'], 1, /has no skills/],
])('add %j is refused and changes nothing', (args, code, message) => {
  const box = project();
  const folders = { KIT: writePack(box, TWO), EMPTY: writePack(box, { 'README.md': 'x' }, 'empty') };
  const before = box.snapshot();
  const run = box.tack(['add', ...args.map((arg) => folders[arg] ?? arg), '--yes']);
  expect([run.code, run.stderr]).toEqual([code, expect.stringMatching(message)]);
  expect(box.snapshot()).toEqual(before);
});
