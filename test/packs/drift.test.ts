import fs from 'node:fs';
import { expect, test } from 'vitest';
import { folderHash } from '../../src/packs/folder-hash.ts';
import { sandbox } from '../support/index.ts';
import { ok, project, publish, skill, teammate, writePack } from './support.ts';

const isExecutable = (box, file) => (fs.statSync(box.path(file)).mode & 0o100) !== 0;

test('a lost executable bit is drift in any clone, and sync puts it back', () => {
  const box = project();
  const script = '.claude/skills/one/run.sh';
  const files = { 'one/SKILL.md': skill('one'), 'one/run.sh': '#!/bin/sh\n' };
  const url = publish(box, files);
  ok(box.tack(['add', url, '--yes']));
  // An update that changes nothing but the mode.
  fs.chmodSync(`${writePack(box, files)}/one/run.sh`, 0o755);
  publish(box, files);
  ok(box.tack(['update', '--yes']));
  expect(isExecutable(box, script)).toBe(true);

  fs.chmodSync(box.path(script), 0o644);
  box.commit();
  const clone = teammate(box);
  expect(clone.json(['sync', '--check']).drift).toEqual([{ path: script, state: 'not executable' }]);
  ok(clone.tack(['sync', '--frozen', '--yes']));
  expect(isExecutable(clone, script)).toBe(true);
  ok(clone.tack(['sync', '--check']));
});

test('a clone with CRLF gets scripts that run, and every other file as it is', () => {
  const box = project('claude', ['--profile', 'none'], { files: { '.gitignore': '.claude/skills\n' } });
  const scripts = { run: '#!/bin/sh\necho ran\n', 'lib.sh': 'a=1\n' };
  const others = { 'a.cmd': '#!/bin/sh\r\n', 'packed.sh': '#!/bin/sh\r\n\0\r\n', 'mixed.sh': 'cat <<E\na\r\nE\n' };
  for (const folder of ['.tack/skills/own', 'vendor/kit/packed']) {
    for (const [name, text] of Object.entries({ ...scripts, ...others, 'SKILL.md': skill(folder.split('/')[2]) }))
      box.write({ [`${folder}/${name}`]: text });
    fs.chmodSync(box.path(`${folder}/run`), 0o755);
  }
  ok(box.tack(['add', './vendor/kit', '--yes']));
  box.commit();
  const clone = sandbox({ git: false });
  clone.git('clone', '-q', '-c', 'core.autocrlf=true', box.project, '.');
  ok(clone.tack(['sync', '--frozen', '--yes']));
  for (const folder of ['.claude/skills/own', '.claude/skills/packed']) {
    for (const [name, text] of Object.entries({ ...scripts, ...others }))
      expect(clone.read(`${folder}/${name}`), name).toBe(text);
  }
  expect(clone.read(`${clone.tack(['pack', 'root', 'kit']).stdout.trim()}/packed/run`)).toBe(scripts.run);

  const script = '.claude/skills/own/run';
  clone.write({ [script]: clone.read('.tack/skills/own/run') });
  expect(clone.json(['sync', '--check']).drift).toEqual([{ path: script, state: 'outdated' }]);
  ok(clone.tack(['sync', '--frozen', '--yes']));
  expect(clone.run(clone.path(script), []).stdout).toBe('ran\n');
});

test('a damaged cache is never installed', () => {
  const box = project();
  ok(box.tack(['add', writePack(box, { 'one/SKILL.md': skill('one') }), '--yes']));
  const installed = box.read('.claude/skills/one/SKILL.md');
  fs.appendFileSync(`${box.tack(['pack', 'root', 'kit']).stdout.trim()}/../items/skills/one/SKILL.md`, 'More.\n');
  fs.rmSync(box.path('.claude/skills/one'), { recursive: true });
  expect(box.tack(['repair', '--yes']).stdout).toMatch(/cached copy of .*was changed.*tack sync/);
  expect(box.exists('.claude/skills/one')).toBe(false);
  ok(box.tack(['sync', '--yes']));
  expect(box.read('.claude/skills/one/SKILL.md')).toBe(installed);
});

test.each([
  ['an edit that keeps size and times', (kit) => fs.writeFileSync(`${kit}/a/x.md`, 'two')],
  ['a new file', (kit) => fs.writeFileSync(`${kit}/a/y.md`, '')],
  ['a new file at the top', (kit) => fs.writeFileSync(`${kit}/y.md`, '')],
  ['a removed file', (kit) => fs.rmSync(`${kit}/a/x.md`)],
  ['a renamed folder', (kit) => fs.renameSync(`${kit}/a`, `${kit}/b`)],
])("a folder's remembered hash does not survive %s", async (_, change) => {
  const box = sandbox({ git: false });
  const kit = writePack(box, { 'a/x.md': 'one', 'z.md': '' });
  const resetTimes = () => {
    for (const file of [kit, `${kit}/a`, `${kit}/a/x.md`].filter(fs.existsSync)) fs.utimesSync(file, 1, 1);
  };
  resetTimes();
  const before = folderHash(box.host, kit);
  expect(fs.existsSync(`${box.data}/cache`)).toBe(false);
  const later = { ...box.host, now: () => Date.now() + 60_000 };
  expect([folderHash(later, kit), folderHash(later, kit)]).toEqual([before, before]);
  expect(fs.readdirSync(`${box.data}/cache`)).toHaveLength(1);
  await new Promise((resolve) => setTimeout(resolve, 30));
  change(kit);
  resetTimes();
  expect(folderHash(later, kit)).not.toBe(before);
});

test('no-break spaces in frontmatter read as plain ones', () => {
  const box = project();
  const text =
    '---\u00a0\nname\u00a0: one\ndescription:\u00a0Use when: asked\ntags:\n\u00a0\u00a0-\u00a0a\n---\nBody.\n';
  ok(box.tack(['add', writePack(box, { 'x/SKILL.md': text }), '--yes']));
  expect(box.read('.claude/skills/one/SKILL.md')).toBe(
    '---\nname: one\ndescription: "Use when: asked"\ntags:\n  - a\n---\n\nBody.\n',
  );
});
