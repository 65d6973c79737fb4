import fs from 'node:fs';
import { expect, test } from 'vitest';
import { isNewerRelease } from '../../src/base/build.ts';
import { installed, ok, project, publish, skill } from './support.ts';

/** Runs `work` on two branches, and merges them. */
function merge(box, work) {
  box.commit();
  for (const branch of ['a', 'b']) {
    box.git('switch', '-qc', branch, 'main');
    work(branch);
    box.commit();
  }
  box.run('git', ['merge', 'a']);
}

test('after two branches each add a pack, sync keeps both pins', () => {
  const box = project();
  merge(box, (name) => ok(box.tack(['add', publish(box, { 'x/SKILL.md': skill(name) }, name), '--yes'])));
  publish(box, { 'x/SKILL.md': skill('a', 'Later.') }, 'a');
  expect(box.tack(['sync', '--yes']).stderr).toMatch(/tack.toml:\d+: it has a merge conflict/);
  box.write({ 'tack.toml': box.read('tack.toml').replace(/^[<=>]{7}.*\n/gm, '') });
  expect(box.tack(['sync', '--check']).code).toBe(1);
  ok(box.tack(['sync', '--yes']));
  expect(installed(box)).toEqual(['a', 'b']);
  expect(box.read('.claude/skills/a/SKILL.md')).not.toContain('Later.');
  ok(box.tack(['sync', '--check']));
});

test('after two branches update one pack, an update settles the lock and the generated files', () => {
  const box = project('codex');
  const release = (text) => publish(box, { 'skills/x/SKILL.md': skill('x', text), 'rules/r.md': text });
  ok(box.tack(['add', release('First.'), '--all', '--yes']));
  merge(box, (name) => {
    release(`From ${name}.`);
    ok(box.tack(['update', '--yes']));
  });
  expect(box.tack(['sync', '--yes']).stderr).toMatch(/two pins for the pack kit.*tack update kit/s);
  ok(box.tack(['update', 'kit', '--yes']));
  for (const file of ['tack.lock', 'AGENTS.md', '.agents/skills/x/SKILL.md'])
    expect(box.read(file)).not.toContain('<<<');
  ok(box.tack(['sync', '--check']));
});

test('an older tackroom does not undo the files of a newer one', () => {
  const box = project();
  const writtenBy = (release) => {
    const line = `tackroom = { release = "${release}", output = "other" }`;
    box.write({ 'tack.lock': box.read('tack.lock').replace(/^tackroom = .*/m, line) });
  };
  writtenBy('99.0.0');
  ok(box.tack(['sync', '--check']));
  box.write({ '.tack/rules/money.md': '# Money\n\nUse Decimal.\n' });
  expect(box.tack(['sync', '--yes']).stderr).toMatch(/written by tackroom 99.0.0.*Upgrade/s);
  writtenBy('0.0.1');
  expect(box.tack(['sync', '--check']).stdout).toMatch(/missing: .*money.*written by tackroom 0.0.1/s);
  writtenBy('99.0.0');
  ok(box.tack(['sync', '--force', '--yes']));
  expect(box.read('tack.lock')).not.toContain('99.0.0');
  expect(box.read('.claude/rules/tack-money.md')).toContain('Use Decimal.');
});

test.each([
  ['0.10.0', '0.9.0+20270101000000.a', true],
  ['0.1.0+20270102000000.a', '0.1.0+20270101000000.f', true],
  ['0.1.0+20270102000000.a', '0.2.0', false],
  ['0.1.0+20270102000000.a', '0.1.0', false],
  ['nonsense', '0.1.0', false],
])('%s is newer than %s: %s', (release, than, expected) => {
  expect(isNewerRelease(release, than)).toBe(expected);
});

test("a team's item that cannot be read fails the sync", () => {
  const box = project();
  box.write({ '.tack/skills/bad/SKILL.md': 'No frontmatter.' });
  expect(box.tack(['sync', '--yes'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/problem: .tack\/skills\/bad/),
  });
});

test('a template that is not filled in is named and left out, and the built-in of its name stays', () => {
  const box = project('claude', ['--profile', 'none', '--with', 'agent:planner']);
  const planner = box.read('.claude/agents/planner.md');
  box.write({ '.tack/skills/form/SKILL.md': skill('form', 'Reply with "Risk: FILL IN: the risk".') });
  for (const line of ['mcp foo', 'agent planner', 'skill draft --description Drafts.', 'skill x --into kit'])
    ok(box.tack(['new', ...line.split(' ')]));
  expect(box.json(['sync', '--yes']).problems.sort()).toEqual(
    ['agents/planner', 'mcp/foo', 'skills/draft'].map((name) => expect.stringMatching(`^.tack/${name}.*left out`)),
  );
  expect([box.exists('.mcp.json'), installed(box)]).toEqual([false, ['form']]);
  expect(box.read('.claude/agents/planner.md')).toBe(planner);
  expect(box.tack(['add', './kit', '--yes']).stderr).toContain('FILL IN:');

  const file = '.tack/skills/draft/SKILL.md';
  box.write({ [file]: box.read(file).replace(/^FILL IN:/gm, 'Say') });
  box.tack(['sync', '--yes']);
  expect(installed(box)).toEqual(['draft', 'form']);
});

test('a conversation starts with a notice once an upgrade has left the setup behind, and only then', () => {
  const box = project('claude', ['--profile', 'none', '--with', 'hooks,agent:planner']);
  const input = JSON.stringify({
    session_id: 's',
    cwd: box.project,
    hook_event_name: 'SessionStart',
    source: 'startup',
  });
  const start = () => box.tack(['hook', 'claude'], { input }).stdout;
  const upgrade = () => fs.rmSync(`${box.data}/cache`, { recursive: true });
  upgrade();
  expect(start()).toBe('');
  fs.rmSync(box.path('.claude/agents/planner.md'));
  upgrade();
  expect(start()).toMatch(/systemMessage.*setup is out of date.*tack sync/);
  ok(box.tack(['sync', '--yes']));
  expect(start()).toBe('');
  box.write({ [`${box.data}/hook.sh`]: box.read(`${box.data}/hook.sh`).replaceAll('/dist/', '/gone/') });
  expect(start()).toMatch(/has moved/);
});

test('sync says when a harness does not trust the hooks, as after an upgrade that changed them', () => {
  expect(ok(project('codex', ['--profile', 'none', '--with', 'hooks']).tack(['sync', '--yes'])).stdout).toMatch(
    /Codex silently skips/,
  );
});

test('uninstall drops the packs that nothing else pins, and names what stays', () => {
  const box = project();
  ok(box.tack(['add', publish(box, { 'x/SKILL.md': skill('x') }), '--yes']));
  box.commit();
  ok(box.tack(['setup', '--yes', '--scope', 'user', '--target', 'claude', '--profile', 'none']));
  ok(box.tack(['cron', 'add', '0 3 1 1 *', '--shell', 'true', '--name', 'yearly', '--yes']));
  ok(box.tack(['daemon', 'start']));
  ok(box.tack(['daemon', 'install', '--yes']));
  expect(ok(box.tack(['uninstall', '--scope', 'user', '--yes'])).stdout).toContain('Still set up in ~/app');
  expect(ok(box.tack(['uninstall', '--yes'])).stdout).toMatch(
    /is committed.*1 schedule is.*daemon stop.*install --remove.*~\/.local\/share\/tack.*npm uninstall/s,
  );
  expect(fs.readdirSync(`${box.data}/packs`)).toEqual([]);
});

test('a misspelt table is named and fails the check, and one that a newer tackroom may know does not', () => {
  const box = project();
  const config = box.read('tack.toml');
  box.write({ 'tack.toml': `${config}\n[hooks]\n[plugins]\n[tasks]\n[rules]\n[plan]\n[hosts]\n[checkers]\n` });
  expect(ok(box.tack(['sync', '--check'])).stdout).toBe('In step.\n');

  const slips = { polcy: 'policy', policies: 'policy', Packs: 'packs', gaurds: 'guards', intall: 'install' };
  const tables = Object.keys(slips).map((name) => `[${name}]\n`);
  box.write({ 'tack.toml': `${config}\n${tables.join('')}[[hook.rules]]\n` });
  const named = Object.entries({ ...slips, hook: 'hooks' }).map(([typed, meant]) =>
    expect.stringMatching(`\\[${typed}].*\\[${meant}]`),
  );
  expect(box.json(['sync', '--check'])).toMatchObject({ ok: false, problems: named });
  for (const command of ['sync', 'setup']) expect(ok(box.tack([command, '--yes'])).stdout).toContain('[polcy]');
});

test('the next step that an error names is one that helps', () => {
  const box = project('claude', ['--profile', 'none', '--with', 'search-first']);
  box.write({ '.claude/skills/search-first/SKILL.md': 'Edited.' });
  const { stdout } = box.tack(['sync', '--check']);
  expect(stdout).toMatch(/was edited\n.*\.tack\/.*`tack sync --force`.*\n$/);
  ok(box.tack(['sync', '--force', '--yes']));
  ok(box.tack(['sync', '--check']));

  for (const [line, step] of [
    ['remove planner', '`tack setup --without planner`'],
    ['add postgres', '`tack setup --with postgres`'],
    ['add mcp:github --scope user', '`tack setup --with mcp:github --scope user`'],
    ['remove zzz', 'no pack called'],
    ['add zzz', 'any other kind of source'],
  ])
    expect(box.tack(line.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining(step) });
});
