import { expect, test } from 'vitest';
import { DAY_MS } from '../../src/base/time.ts';
import { confidenceOf } from '../../src/learn/instinct.ts';
import { parseInstincts } from '../../src/learn/instinct-file.ts';
import { Agent } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';
import { instinctFile, PROJECT_ID, REMOTE, sessionFile } from './ecc-data.ts';

const lines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const ago = (seconds: number) => new Date(Date.now() - seconds * 1000).toISOString();

test('observations are learnt from, once, wherever the settings put them', () => {
  const box = sandbox();
  box.git('remote', 'add', 'origin', REMOTE);
  const observed = (session: string, from: number) =>
    [
      { event: 'tool_start', input: '{"command": "npm test", "description": "cut o' },
      { event: 'tool_start', input: '{"command": "pnpm test"}' },
      { event: 'tool_complete', output: '{"stdout": "3 passed"}' },
    ].map((record, i) => ({ timestamp: ago(from - i), tool: 'Bash', session, ...record }));
  const folder = `~/elsewhere/projects/${PROJECT_ID}`;
  box.write({
    '~/.claude/settings.json': JSON.stringify({ env: { CLV2_HOMUNCULUS_DIR: box.path('~/elsewhere') } }),
    '~/elsewhere/projects.json': JSON.stringify({ [PROJECT_ID]: { root: box.project } }),
    [`${folder}/observations.archive/old.jsonl`]: lines(observed('one', 900)),
    [`${folder}/observations.jsonl`]: `${lines(observed('two', 500))}{"timestamp": "cut`,
  });
  const run = (flag: string, env = {}) => box.json(['migrate', 'ecc', flag], { env }).moved.observations;
  expect(run('--yes', { CLAUDECODE: '1' })).toMatchObject({ added: 0, skipped: [{}] });
  expect(run('--dry-run').added).toBe(4);
  expect(box.json(['instincts']).instincts).toEqual([]);
  expect(run('--yes').added).toBe(4);
  expect(run('--yes')).toMatchObject({ added: 0, unchanged: 4 });
  expect(new Agent(box).shell('npm test').reason).toContain('pnpm test');
});

test("a conversation's last cost row is its cost, and what has no counterpart is named", () => {
  const box = sandbox();
  const row = (cost: number, seconds: number) => ({
    ...{ timestamp: ago(seconds), session_id: 'long-id-1a2b3c4d', model: 'opus', estimated_cost_usd: cost },
    ...{ input_tokens: 10, cache_write_tokens: 5, cache_read_tokens: 100, output_tokens: 7 },
  });
  box.write({
    '~/.claude/metrics/costs.jsonl': lines([row(1, 90), row(2.5, 60)]),
    '~/.claude/session-data/2026-03-02-1a2b3c4d-session.tmp': sessionFile(box.project),
    '~/.claude/session-aliases.json': '{}',
    '~/.claude/rules/ecc/common.md': 'Copied by hand.',
    '~/.claude/skills/learned/retry.md': '# Retry the upload\n\nThe bucket drops the first call.\n',
  });
  const { stdout } = box.tack(['migrate', 'ecc', '--yes'], { env: { ECC_QUALITY_GATE_FIX: 'true' } });
  expect(stdout).toMatch(/rules\/ecc: .*\n.*session-aliases\.json: .*\n.*\$ECC_QUALITY_GATE_FIX: It has no effect/);
  expect(box.json(['migrate', 'ecc', '--yes']).moved.costs).toMatchObject({ added: 0, unchanged: 1 });
  expect(box.json(['cost', '--project']).total).toMatchObject({ sessions: 1, input: 15, cached: 100, costUsd: 2.5 });
  expect(box.json(['memory', 'list', '--scope', 'user']).results).toMatchObject([{ title: 'Retry the upload' }]);
});

test('the commands that the user typed stay within reach, and a harness that they removed stays out', () => {
  const ledger = (target: string, profile: string) => JSON.stringify({ target: { target }, request: { profile } });
  const typed = ['/ecc:tdd login', '/save-session', '/clear', '/etc/hosts is wrong'];
  const box = sandbox({
    files: {
      '~/.claude/ecc/install-state.json': ledger('claude', 'minimal'),
      '~/.qwen/ecc-install-state.json': ledger('qwen', 'core'),
      '~/.claude/history.jsonl': lines(typed.map((display) => ({ display }))),
    },
  });
  expect(box.tack(['setup', '--target', 'claude', '--dry-run']).stderr).toContain('tack migrate ecc');
  const { habits, setups } = box.json(['migrate', 'ecc', '--yes']);
  expect(habits.map(({ typed, now }) => `${typed} ${now}`)).toEqual(['/tdd /tdd', '/save-session tack memory']);
  expect(setups[0].choice.profile).toBe('core');
  expect(setups[0].choice.with).not.toContain('profile:minimal');
  expect(box.exists('~/.claude/skills/tdd/SKILL.md')).toBe(true);
  box.tack(['uninstall', '--scope', 'user', '--target', 'qwen', '--yes']);
  expect(box.json(['migrate', 'ecc', '--yes']).setups[0].choice.targets).toEqual(['claude']);
});

test('an imported instinct, which nothing can confirm, does not fade', () => {
  const [instinct] = parseInstincts(instinctFile('a', 'Use real files.', 0.7), 'a.yaml', 0);
  expect(confidenceOf({ ...instinct, extra: { imported: 'x' } }, 100 * DAY_MS)).toBe(0.7);
});
