import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HOSTILE, installed, ok, project, projectFiles, publish, skill, teammate, writePack } from './support.ts';

const KIT = { 'skills/alpha/SKILL.md': skill('alpha', 'Run {baseDir}/a.sh.'), 'skills/beta/SKILL.md': skill('beta') };

function team({ commitAll = true } = {}) {
  const files = {
    '.tack/skills/ours/SKILL.md': skill('ours'),
    '.tack/rules/house.md': '---\ndescription: x\n---\nBe kind.',
  };
  const box = project('claude,codex,gemini', ['--profile', 'minimal'], { files });
  ok(box.tack(['add', publish(box, KIT), '--all', '--yes']));
  box.git('add', ...(commitAll ? ['.'] : ['tack.toml', 'tack.lock']));
  box.git('commit', '-q', '-m', 'Set up');
  return box;
}

test('clones synced from one lock are byte-identical, also after the source has moved on or gone', () => {
  const box = team({ commitAll: false });
  publish(box, { 'skills/alpha/SKILL.md': skill('alpha', 'Newer.') });
  const clone = teammate(box, { home: 'Pat Example', project: '项目 two' });
  expect(clone.tack(['sync', '--check']).stdout).toContain('missing: .claude/skills/alpha/SKILL.md');
  fs.rmSync(path.join(box.root, 'kit'), { recursive: true });
  ok(clone.tack(['sync', '--frozen', '--yes']));
  expect(projectFiles(clone)).toEqual(projectFiles(box));
  expect(installed(clone)).toEqual(expect.arrayContaining(['alpha', 'beta', 'ours']));
});

test('--check passes in a fresh clone without trust or a terminal, and names each file that drifts', () => {
  const clone = teammate(team());
  const before = clone.snapshot();
  ok(clone.tack(['sync', '--check']));
  expect(clone.snapshot()).toEqual(before);
  expect(clone.tack(['show', 'ours']).code).not.toBe(0);
  expect(clone.tack(['repair', '--yes']).stderr).toContain('not trusted');
  expect(clone.tack(['sync', '--yes'], { env: { CLAUDECODE: '1' } }).stderr).toContain('not trusted');

  fs.rmSync(clone.path('.claude/skills/beta'), { recursive: true });
  fs.rmSync(clone.path('.tack/skills/ours'), { recursive: true });
  clone.write({
    '.agents/skills/alpha/SKILL.md': 'Edited.',
    '.tack/rules/house.md': '---\ndescription: x\n---\nBe brief.',
  });
  const { code, stdout } = clone.tack(['sync', '--check']);
  expect(code).toBe(1);
  for (const line of [
    'missing: .claude/skills/beta/SKILL.md',
    'left over: .claude/skills/ours/SKILL.md',
    'outdated: AGENTS.md',
    '.agents/skills/alpha/SKILL.md was edited',
  ]) {
    expect(stdout).toContain(line);
  }
  expect(clone.tack(['sync', '--frozen', '--yes']).stderr).toContain('stale');
  ok(clone.tack(['sync', '--yes', '--force']));
  ok(clone.tack(['sync', '--check']));
});

test('a pack written into tack.toml by hand makes the lock stale until sync pins it, and can be removed', () => {
  const box = project();
  const plain = box.read('tack.toml');
  const toml = `${plain}\n[packs.mine] # ours\nsource = '${publish(box, KIT)}'\nitems = [\n  "skill:beta", # why\n]\n`;
  box.write({ 'tack.toml': toml });
  expect(box.tack(['sync', '--frozen', '--yes']).stderr).toContain('does not pin the pack mine');
  expect(box.tack(['sync', '--check']).code).toBe(1);
  ok(box.tack(['sync', '--yes']));
  expect([installed(box), box.read('tack.toml')]).toEqual([['beta'], toml]);
  ok(box.tack(['sync', '--check']));
  ok(box.tack(['remove', 'mine', '--yes']));
  expect(box.read('tack.toml')).toBe(plain);
});

test('a changed hash or an unreachable source is an error that changes nothing', () => {
  const box = team({ commitAll: false });
  const clone = teammate(box);
  const fails = (message: RegExp) => {
    const before = clone.snapshot();
    expect(clone.tack(['sync', '--yes'])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(clone.snapshot()).toEqual(before);
  };
  clone.write({ 'tack.lock': clone.read('tack.lock').replace(/hash = "\w{64}"/, `hash = "${'a'.repeat(64)}"`) });
  fails(/has the hash \w+, but tack.lock pins a+/);
  clone.git('checkout', 'tack.lock');
  fs.rmSync(path.join(box.root, 'kit'), { recursive: true });
  fails(/Could not fetch file:.*kit/);
});

test('a fetch that is cut off, or killed, leaves nothing behind', async () => {
  const box = project();
  let interrupt = (response) => response.destroy();
  const server = http.createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'application/x-git-upload-pack-advertisement' });
    response.write('001e# service=git-upload-pack\n0000', () => interrupt(response));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const before = box.snapshot();
  const add = () => box.start('tack', ['add', `http://127.0.0.1:${server.address().port}/kit.git`, '--yes']);
  expect(await add().done).toMatchObject({ code: 1, stderr: expect.stringContaining('Could not fetch') });
  const killed = add();
  interrupt = (response) => killed.child.once('exit', () => response.destroy()).kill('SIGKILL');
  expect((await killed.done).code).toBe(null);
  expect([box.snapshot(), installed(box, `${box.data}/packs`)]).toEqual([before, []]);
});

test('a changed folder is noticed, and a changed cache is never installed', () => {
  const box = project();
  ok(box.tack(['add', writePack(box, KIT), '--all', '--yes']));
  const cached = path.dirname(box.json(['pack', 'root', 'kit']).root);
  box.write({ [`${cached}/items/skills/beta/SKILL.md`]: skill('beta', 'Swapped.') });
  ok(box.tack(['sync', '--yes']));
  expect(box.read('.claude/skills/beta/SKILL.md')).toContain('How to beta.');
  writePack(box, { 'skills/beta/SKILL.md': skill('beta', 'Changed.') });
  for (const flag of ['--check', '--yes']) expect(box.tack(['sync', flag]).stderr).toContain('tack update kit');
  ok(box.tack(['update', '--yes']));
  expect(box.read('.claude/skills/beta/SKILL.md')).toContain('Changed.');
});

test('update shows the diff and new findings first, and an override outlasts it', () => {
  const box = project();
  ok(box.tack(['add', publish(box, { ...KIT, 'skills/gamma/SKILL.md': skill('gamma') }), '--all', '--yes']));
  box.write({ '.tack/skills/gamma/SKILL.md': skill('gamma', 'Our way.') });
  ok(box.tack(['sync', '--yes']));
  expect(box.tack(['update']).stdout).toContain('up to date');
  publish(box, {
    'skills/alpha/SKILL.md': skill('alpha', 'Better advice.'),
    'skills/beta/SKILL.md': skill('beta', HOSTILE),
    'skills/gamma/SKILL.md': skill('gamma', 'Their way.'),
  });
  const before = box.snapshot();
  for (const flags of [[], ['--dry-run']]) {
    const { stdout } = box.tack(['update', ...flags]);
    expect(stdout).toContain('+Better advice.');
    expect(stdout).toMatch(/new finding: .*skills\/beta\/SKILL.md[\s\S]*held back: skill:beta/);
    expect(box.snapshot()).toEqual(before);
  }
  ok(box.tack(['update', 'kit', '--yes']));
  expect(installed(box)).toEqual(['alpha', 'gamma']);
  expect(box.read('.claude/skills/gamma/SKILL.md')).toContain('Our way.');
  ok(box.tack(['sync', '--check']));
});

test("a team item replaces the catalog's from the first setup on, and the user's own stay out of the project", () => {
  const files = {
    '.tack/skills/search-first/SKILL.md': skill('search-first', 'Our search.'),
    '~/.config/tack/skills/mine/SKILL.md': skill('mine'),
  };
  const box = project('claude', ['--profile', 'minimal'], { files });
  expect(box.read('.claude/skills/search-first/SKILL.md')).toContain('Our search.');
  expect(box.tack(['show', 'search-first']).stdout).toContain('Our search.');
  expect(box.tack(['show', 'mine']).stdout).toContain('How to mine.');
  expect(installed(box)).not.toContain('mine');
  fs.rmSync(box.path('.tack'), { recursive: true });
  ok(box.tack(['sync', '--yes']));
  expect(box.read('.claude/skills/search-first/SKILL.md')).not.toContain('Our search.');
});

test('--check enforces allowed sources, required items and the hook level', () => {
  const box = project('claude', ['--profile', 'minimal']);
  const folder = writePack(box, KIT);
  ok(box.tack(['add', folder, '--skills', 'alpha', '--yes']));
  const plain = box.read('tack.toml');
  const under = (policy: string, options = {}) => {
    box.write({ 'tack.toml': `${plain}\n[policy]\n${policy}\n` });
    const { code, stdout } = box.tack(['sync', '--check', '--json'], options);
    return [code, JSON.parse(stdout).policy.join()];
  };
  expect(under(`sources = ["${box.root}/*"]\nrequire = ["alpha", "hooks"]\nmin_hook_level = "standard"`)).toEqual([
    0,
    '',
  ]);
  expect(under('require = ["skill:beta"]')).toEqual([1, expect.stringContaining('requires skill:beta')]);
  expect(under('min_hook_level = "strict"')).toEqual([1, expect.stringContaining('it is standard')]);
  const lowered = { env: { TACK_HOOK_PROFILE: 'minimal' } };
  expect(under('min_hook_level = "standard"', lowered)).toEqual([1, expect.stringContaining('TACK_HOOK_PROFILE')]);
  expect(under('sources = ["acme/*", "./**"]')).toEqual([1, expect.stringContaining('not among the sources')]);
  expect(box.tack(['sync', '--yes']).stderr).toContain('not among the sources');
  expect(box.tack(['add', writePack(box, KIT, 'other'), '--yes']).stderr).toContain('other is not among');
  ok(box.tack(['remove', 'kit', '--yes']));
});

test.each([
  [
    'an edit of the same size',
    (box) =>
      box.write({ '.claude/skills/beta/SKILL.md': box.read('.claude/skills/beta/SKILL.md').replace('How', 'Who') }),
  ],
  ['a deleted file', (box) => fs.rmSync(box.path('.claude/settings.json'))],
  ['a new team item', (box) => box.write({ '.tack/rules/new.md': '---\ndescription: x\n---\nx' })],
  ["a new file in a team's skill", (box) => box.write({ '.tack/skills/ours/notes/b.md': 'x' })],
  ['a changed pack folder', (box) => writePack(box, { 'skills/beta/extra.md': 'x' })],
  ['a namesake', (box) => box.write({ '.claude/commands/beta.md': 'x' })],
  ['a new stack deep in the project', (box) => box.write({ 'src/deep/main.go': 'package main' })],
  ['a lower hook level', (box) => Object.assign(box.env, { TACK_HOOK_PROFILE: 'minimal' })],
])('a check that has passed fails after %s', (_, change) => {
  const files = {
    '.tack/skills/ours/SKILL.md': skill('ours'),
    '.tack/skills/ours/notes/a.md': 'x',
    '.claude/commands/mine.md': 'x',
    'src/deep/notes.txt': 'x',
    'tack.toml': '[policy]\nmin_hook_level = "standard"\n',
  };
  const box = project('claude', [], { files });
  ok(box.tack(['add', writePack(box, KIT), '--all', '--yes']));
  ok(box.tack(['sync', '--check']));
  change(box);
  expect(box.tack(['sync', '--check']).code).toBe(1);
});

test('a lock that was only reformatted is fresh, and stays as it is', () => {
  const box = team();
  const reformatted = box
    .read('tack.lock')
    .replace(/^#.*\n/, '')
    .replaceAll(' = ', '  =  ');
  box.write({ 'tack.lock': reformatted });
  ok(box.tack(['sync', '--frozen', '--yes']));
  ok(box.tack(['sync', '--check']));
  expect(box.read('tack.lock')).toBe(reformatted);
});

test('edits stay in a skill or rule that shows conflict markers as an example', () => {
  const example = ['```', '<<<<<<< HEAD', 'ours', '=======', 'theirs', '>>>>>>> topic', '```', 'Pick one.'].join('\n');
  const files = { '.tack/skills/merging/SKILL.md': skill('merging', example), '.tack/rules/merging.md': example };
  const box = project('codex', ['--profile', 'none'], { files });
  const generated = ['.agents/skills/merging/SKILL.md', 'AGENTS.md'];
  for (const file of generated) box.write({ [file]: box.read(file).replace('Pick one.', 'Ask Pat.') });
  box.tack(['sync', '--yes']);
  for (const file of generated) expect.soft(box.read(file), file).toContain('Ask Pat.');
});
