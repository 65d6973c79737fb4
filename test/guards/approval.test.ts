import fs from 'node:fs';
import { expect, test } from 'vitest';
import { findRefusal, grant, takeGrant } from '../../src/hooks/approval/refusals.ts';
import { Agent, startEngine } from '../hooks/agent.ts';
import { fakeSecret } from '../safety/fake-secrets.ts';
import { sandbox } from '../support/index.ts';
import { furnish } from './workplace.ts';

const idIn = ({ reason }) => /tack allow (\w+)/.exec(reason)[1];
const allow = (box, id, key = 'y') => box.tackAsHuman(['allow', id], [[/Allow this once/, key]]);

test('a refusal names the loss and a safer route, and a retry does not pass', () => {
  const box = furnish(sandbox());
  const agent = new Agent(box, { harness: 'gemini' });
  const first = agent.shell('git reset --hard');
  expect(first.decision).toBe('deny');
  expect(first.reason).toMatch(
    /would discard uncommitted changes: src\/api\/users\.ts, src\/index\.ts\. Use `git stash`/,
  );
  expect(agent.shell('git reset --hard').reason).toBe(first.reason);
  expect(new Agent(box).shell('git reset --hard').decision).toBe('ask');
});

test.each(['one-shot', 'resident'])('a person permits exactly that call, once (%s)', async (mode) => {
  const box = furnish(sandbox());
  if (mode === 'resident') await startEngine(box);
  const agent = new Agent(box, { harness: 'gemini' });
  const line = 'git clean -fd && git commit --no-verify';
  const id = idIn(agent.shell(line));
  expect(box.json(['allow']).refusals).toMatchObject([{ id, call: line }]);

  await allow(box, id, 'n');
  expect(agent.shell(line).decision).toBe('deny');
  const { stdout } = await allow(box, id);
  expect(stdout).toMatch(/git hooks[\s\S]*src\/untracked\.ts[\s\S]*Allowed once/);
  expect(agent.shell('git clean -fdx').decision).toBe('deny');
  expect(agent.shell(line, { description: 'Try again' }).decision).toBeUndefined();
  expect(agent.shell(line).decision).toBe('deny');
});

test('no flag, pipe or terminal of its own lets an agent approve', async () => {
  const box = furnish(sandbox());
  const agent = new Agent(box, { harness: 'gemini' });
  const id = idIn(agent.shell('git stash clear'));
  expect(box.tack(['allow', id, '--yes'], { input: 'y\n' })).toMatchObject({ code: 1, stderr: /Only a person/ });
  expect((await box.tackAsHuman(['allow', id], [], { env: { CLAUDECODE: '1' } })).code).toBe(1);
  const attempt = new Agent(box).shell(`tack allow ${id}`);
  expect(attempt.decision).toBe('deny');
  expect(attempt.reason).not.toContain('permit this exact call');
  expect(agent.shell('git stash clear').decision).toBe('deny');
});

test('a grant runs out after an hour, and holds no secret', () => {
  const box = furnish(sandbox());
  const key = fakeSecret('github');
  const refusal = findRefusal(box.host, idIn(new Agent(box).shell(`GH_TOKEN=${key} gh repo delete acme/app`)));
  expect(JSON.stringify(refusal)).not.toContain(key);
  grant(box.host, refusal);
  expect(takeGrant({ ...box.host, now: () => Date.now() + 3_700_000 }, refusal.hash)).toBeUndefined();
  expect(takeGrant(box.host, refusal.hash)).toBeDefined();
  expect(box.tack(['allow', '../trust']).stderr).toContain('No refusal with the id');
});

test('a probe is judged and leaves no record', () => {
  const box = furnish(sandbox());
  expect(new Agent(box, { env: { TACK_PROBE: '1' } }).shell('git reset --hard').decision).toBe('ask');
  expect(fs.existsSync(`${box.data}/approvals`)).toBe(false);
});

test('guards still judge with an unusable data folder and a malformed config', () => {
  const box = furnish(sandbox());
  box.write({ '~/.local/share/tack': 'a file', 'tack.toml': '[guards]\noff = ["no-such-rule"]\n' });
  const agent = new Agent(box);
  expect(agent.shell('git reset --hard').decision).toBe('ask');
  expect(agent.shell('ls').decision).toBeUndefined();
});

test("a project's tack.toml tightens at once and loosens only with consent", async () => {
  const box = furnish(sandbox());
  box.write({ 'tack.toml': '[guards]\noff = ["git.stash"]\nprecious = ["build"]\n' });
  const verdict = (line) => box.json(['explain', line]).verdict;
  expect([verdict('git stash clear'), verdict('rm -rf build')]).toEqual(['stop', 'stop']);
  await box.tackAsHuman(['trust', '--yes'], [[/Accept these/, 'y']]);
  expect([verdict('git stash clear'), verdict('rm -rf build')]).toEqual(['pass', 'stop']);
});

test('an agent may tidy and rewrite what it made itself, and nothing else', () => {
  const box = furnish(sandbox());
  const agent = new Agent(box);
  agent.write('probe.py', 'print(1)\n');
  expect(agent.shell('echo "print(2)" > probe.py && rm probe.py').decision).toBeUndefined();
  expect(new Agent(box).shell('rm probe.py').decision).toBe('ask');
  for (const line of ['mkdir attic', 'mv docs/faq.md attic', 'echo a >> ~/.bashrc'])
    expect(agent.shell(line).decision).toBeUndefined();
  box.write({ 'attic/faq.md': 'moved\n' });
  for (const line of ['rm -r attic', 'echo a > ~/.bashrc']) expect(agent.shell(line).decision).toBe('ask');
  agent.write('src/untracked.ts', 'edited\n');
  expect(agent.shell('rm src/untracked.ts').decision).toBe('ask');
});

test('tack explain shows the reasoning, and exits 1 on a stop', () => {
  const box = furnish(sandbox());
  const { code, stdout } = box.tack(['explain', 'ls; sudo sh -c "cd src && rm untracked.ts"']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/files\.delete-unsaved[\s\S]*✗ {2}rm untracked\.ts {2}in src; through sudo, sh/);
  expect(box.tack(['explain', 'rm -rf dist'])).toMatchObject({ code: 0, stdout: /^Pass/ });
});

test('an approved loss is saved first, ignored files included', () => {
  const box = furnish(sandbox());
  box.write({ '.env': 'PORT=1\n' });
  const agent = new Agent(box);
  agent.prompt('Clean up.');
  expect(agent.shell('rm .env').decision).toBe('ask');
  fs.rmSync(box.path('.env'));
  agent.stop();
  box.tack(['undo', '--yes']);
  expect(box.read('.env')).toBe('PORT=1\n');
});

test("a user's own question can be answered with tack allow where the harness cannot ask", async () => {
  const rule = (action, tool) =>
    `[[hooks.rules]]\nname = "${action}"\ntool = "${tool}"\naction = "${action}"\nmessage = "Careful."\n`;
  const box = sandbox({ files: { 'tack.toml': rule('ask', 'db/query') + rule('deny', 'db/drop') } });
  const agent = new Agent(box, { harness: 'codex' });
  const query = (sql) => agent.before('mcp__db__query', { sql });
  expect((await allow(box, idIn(query('one')))).stdout).toMatch(/"one"[\s\S]*Careful/);
  expect(['two', 'one', 'one'].map((sql) => query(sql).decision)).toEqual(['deny', undefined, 'deny']);
  expect(agent.before('mcp__db__drop', {}).reason).not.toContain('tack allow');
});

test('an agent may delete what its program wrote, but not what it only rewrote or what the user made', () => {
  const box = sandbox();
  box.write({ 'draft.md': 'a\n' });
  const agent = new Agent(box);
  const run = (command, effect) => {
    const payload = agent.toolPayload('PreToolUse', 'Bash', { command });
    agent.send(payload);
    box.run('sh', ['-c', effect]);
    agent.send({ ...payload, hook_event_name: 'PostToolUse', tool_response: {} });
  };
  run('python3 plot.py', 'echo 1 > plot.png; echo 1 > table.csv; echo 1 > app.db');
  run('sed -i s/a/b/ draft.md', 'sed -i s/a/b/ draft.md');
  agent.prompt('Go on.');
  box.write({ 'table.csv': 'corrected\n', 'mine.md': 'a\n' });
  const stopped = ['plot.png', 'table.csv', 'app.db', 'draft.md', 'mine.md'].filter(
    (file) => agent.shell(`rm ${file}`).decision,
  );
  expect(stopped).toEqual(['table.csv', 'draft.md', 'mine.md']);
});

test('one mistake in tack.toml is reported, and switches off no other rule', () => {
  const rule = (name, action) =>
    `[[hooks.rules]]\nname = "${name}"\ncommand = "${name}"\naction = "${action}"\nmessage = "No."\n`;
  const box = sandbox({
    files: {
      'tack.toml': `[guards]\nprecius = []\nprecious = ["dist"]\n[hooks]\nlevel = "strictest"\n${rule('ship', 'Deny')}${rule('pack', 'block')}`,
      '~/.config/tack/tack.toml': '[guards]\nprecious = ["build"]\n',
    },
  });
  const agent = new Agent(box);
  expect(agent.shell('ship')).toMatchObject({ decision: 'deny', notice: expect.stringContaining('tack.toml') });
  expect(['rm -rf dist', 'rm -rf build', 'rm -rf coverage'].map((line) => agent.shell(line).decision)).toEqual([
    'ask',
    'ask',
    undefined,
  ]);
});
