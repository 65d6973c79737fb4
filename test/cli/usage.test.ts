import { expect, test } from 'vitest';
import { bold, render } from '../../src/cli/style.ts';
import { sandbox } from '../support/index.ts';

test('bad usage exits 2 with the next step and no stack trace', () => {
  const box = sandbox();
  for (const args of [['trsut'], ['trust', '--nope'], ['trust', '--dir', 'missing']]) {
    const { code, stderr } = box.tack(args);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^error: .+\n.+/s);
    expect(stderr).not.toMatch(/\n\s+at /);
  }
  expect(box.json(['trust', '--nope']).error.message).toContain('--nope');
});

test.each([
  ['trsut', 'tack trust'],
  ['init', 'tack setup'],
  ['handoff', 'tack memory handoff'],
  ['task lsit', 'tack task list'],
  ['catalog itmes', 'tack catalog items'],
  ['flow verify', 'tack verify'],
  ['log --limt 3', '--limit'],
  ['setup --harness codex', '--target'],
  ['new skil x', 'skill'],
  ['scan --format sarf', 'sarif'],
])('`tack %s` is answered with `%s`', (typed, meant) => {
  const { code, stderr } = sandbox({ git: false }).tack(typed.split(' '));
  expect([code, stderr]).toEqual([2, expect.stringContaining(`Did you mean \`${meant}\``)]);
});

test('a bad value names its flag and the help of its own subcommand', () => {
  expect(sandbox().json(['memory', 'search', 'x', '-n', 'few']).error).toEqual({
    message: expect.stringMatching(/^--limit: "few" is not/),
    hint: 'See `tack memory search --help`.',
  });
});

test('`tack help` runs nothing, and common flags may come first', () => {
  const box = sandbox();
  expect(box.tack(['help', 'runs', 'logs']).stdout).toMatch(/^Usage: tack runs logs/);
  expect(box.tack(['help', 'setup', '--yes', '--profile']).stdout).toMatch(/^Usage: tack setup/);
  expect(box.exists('tack.toml')).toBe(false);
  const { stdout } = box.tack(['--json', '--dir', 'app', 'trust', '--dry-run'], { cwd: '~/' });
  expect(JSON.parse(stdout).root).toBe(box.project);
});

test("instincts take the other commands' words for a scope and an age", () => {
  const box = sandbox();
  const [{ id }] = box.json(['instincts', 'add', '--trigger', 'when testing', '--action', 'Run make test.']).instincts;
  box.tack(['instincts', 'promote', id]);
  expect(box.json(['instincts', 'show', id, '--scope', 'user']).instinct.scope).toBe('global');
  box.json(['instincts', 'add', '--trigger', 'when merging', '--action', 'Squash.'], { env: { CLAUDECODE: '1' } });
  const pruned = (age: string) => box.json(['instincts', 'prune', '--older-than', age, '--dry-run']).instincts.length;
  expect([pruned('1d'), pruned('1ms')]).toEqual([0, 1]);
});

test('the overview fits a screen', () => {
  const lines = sandbox().tack(['--help']).stdout.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(24);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(80);
});

test("other people's text cannot drive the terminal", () => {
  expect(render(bold('a\x1b[2Jb\x07\u202ec\rd'), true)).toBe('\x1b[1ma\\u{1b}[2Jb\\u{7}\\u{202e}c\\u{d}d\x1b[0m');
});
