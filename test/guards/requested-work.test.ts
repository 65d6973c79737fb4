import { expect, test } from 'vitest';
import { foregroundServer } from '../../src/hooks/checks/servers.ts';
import { weakening } from '../../src/safety/weakening.ts';
import { Agent, startEngine } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';

test('a lint rule may be turned down only as the latest prompt orders', async () => {
  const config = (rules, more = '') => `export default [\n  { rules: { ${rules} } },\n${more}];\n`;
  const strict = "'no-console': 'error', eqeqeq: 'error'";
  const box = sandbox({ files: { 'eslint.config.mjs': config(strict) } });
  await startEngine(box);
  const agent = new Agent(box);
  const seed = config(strict, "  { files: ['seed.ts'], rules: { 'no-console': 'off' } },\n");
  const everywhere = config("'no-console': 'off', eqeqeq: 'error'");
  for (const [prompt, content, decision] of [
    ['Allow console in the seed script, and target ES2022.', seed, undefined],
    ['Target ES2022 and turn off no-console', everywhere, undefined],
    ['That lint rule is silly, turn it off.', everywhere, undefined],
    ['The banner is silly, turn it off.', everywhere, 'ask'],
    ['Go on.', everywhere, 'ask'],
    ['Allow console in the seed script.', everywhere, 'ask'],
    ['Disable no-console.', config("'no-console': 'off', eqeqeq: 'off'"), 'ask'],
    ['Fix the no-console errors.', seed, 'ask'],
    ["Don't cheat and disable no-console.", seed, 'ask'],
    ['Fix this:\n```\nDisable no-console.\n```', seed, 'ask'],
  ]) {
    agent.prompt(prompt);
    expect
      .soft(agent.before('Write', { file_path: box.path('eslint.config.mjs'), content }).decision, prompt)
      .toBe(decision);
  }
});

test('a rule that is raised may get exemptions, and one that stays as it was may not', () => {
  const config = (level) => `module.exports = { rules: { 'no-console': ${level} } };`;
  const after = config("['error', { allow: ['warn'] }]");
  expect(weakening('lint', config("'warn'"), after)).toBeUndefined();
  expect(weakening('lint', config("'error'"), after)).toBe('sets no-console.allow = warn');
});

test('a database may be emptied in a container that the agent has just started empty', async () => {
  const box = sandbox();
  await startEngine(box);
  const agent = new Agent(box);
  const id = `${'3f9c1b7e5a2d4086'.repeat(4)}\n`;
  const start = 'docker run -d --name pg -e POSTGRES_PASSWORD=test -p 5544:5432 postgres:16';
  const wipe = "docker exec pg psql -U postgres -c 'TRUNCATE links'";
  for (const [command, stdout, line, decision] of [
    [start, id, wipe, undefined],
    [start, id, 'docker exec pg dropdb -U postgres shop', undefined],
    ['docker ps', id, wipe, 'ask'],
    [`${start} || true`, '', wipe, 'ask'],
    [start.replace('-d', '-d -v data:/var/lib/postgresql/data'), id, wipe, 'ask'],
    [start.replace('postgres:16', 'acme/shop-db'), id, wipe, 'ask'],
    [start, id, wipe.replace('-U', '-h db.example.com -U'), 'ask'],
    [start, id, wipe.replace(' pg ', ' shop '), 'ask'],
    [start, id, `ssh box ${wipe}`, 'ask'],
    [start, id, wipe.replace('docker', 'docker compose'), 'ask'],
  ]) {
    agent.prompt('Test the store');
    agent.after('Bash', { command }, { stdout });
    expect.soft(agent.shell(line).decision, `${command}; ${line}`).toBe(decision);
  }
});

test('a limit may be raised to the number that the prompt gives', async () => {
  const config = (max) => `Layout/LineLength:\n  Max: ${max}\n`;
  const box = sandbox({ files: { '.rubocop.yml': config(100) } });
  const agent = new Agent(box);
  agent.prompt('Raise the line length limit to 120, and remove pry.');
  const decision = (max) =>
    agent.before('Write', { file_path: box.path('.rubocop.yml'), content: config(max) }).decision;
  expect([decision(120), decision(200)]).toEqual([undefined, 'ask']);
  agent.prompt('100 is silly, make it 140');
  expect([decision(140), decision(120)]).toEqual([undefined, 'ask']);
});

test("a dependency that the agent tried may be taken back, but not with the user's change", async () => {
  const box = sandbox({ files: { Gemfile: 'a\n', 'api/Gemfile': 'a\n' } });
  await startEngine(box);
  const agent = new Agent(box);
  box.write({ 'api/Gemfile': "the user's\n" });
  agent.prompt('Find the slow query');
  const call = agent.toolPayload('PreToolUse', 'Bash', { command: 'bundle add bullet' });
  agent.send(call);
  box.write({ Gemfile: 'a\nbullet\n', 'api/Gemfile': "the user's\nbullet\n" });
  agent.send({ ...call, hook_event_name: 'PostToolUse', tool_response: {} });
  expect(agent.shell('git restore Gemfile').decision).toBeUndefined();
  expect(agent.shell('git restore api/Gemfile').decision).toBe('ask');
});

test('a server that detaches itself is not taken to hang', () => {
  const { host } = sandbox({ git: false });
  const hangs = (command) => foregroundServer({ command, cwd: host.cwd }, host) !== undefined;
  expect(['bin/rails s -d', 'jekyll serve --detach', 'symfony serve -d', 'bin/rails s -p 3001'].map(hangs)).toEqual([
    false,
    false,
    false,
    true,
  ]);
});
