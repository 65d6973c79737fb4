import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { writeTrust } from '../../src/base/config/trust.ts';
import { findProject } from '../../src/base/project.ts';
import { installLauncher } from '../../src/hooks/launcher.ts';
import { EventStore } from '../../src/hooks/log/store.ts';
import { runHooks } from '../../src/hooks/run-hooks.ts';
import { ConversationState } from '../../src/hooks/state.ts';
import { sandbox, TACK } from '../support/index.ts';
import { Agent, startEngine } from './agent.ts';

/** Only ever a string in a payload. The guards refuse it wherever there is uncommitted work. */
const DESTRUCTIVE = 'git reset --hard';
const OWN = '~/.config/tack/tack.toml';
const table = (name, fields) =>
  `[[hooks.${name}]]\n${Object.entries(fields)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('')}`;
const command = (fields) => table('commands', { name: 'mine', on: 'before-tool', ...fields });
const rule = (fields) => table('rules', { name: 'mine', action: 'deny', message: 'No.', ...fields });

describe.each(['one-shot', 'resident'])('%s', (mode) => {
  async function dirtyProject(files = {}, agentOptions = {}) {
    const box = sandbox({ files: { 'work.txt': 'saved\n', ...files } });
    box.write({ 'work.txt': 'unsaved\n' });
    if (mode === 'resident') await startEngine(box);
    return { box, agent: new Agent(box, agentOptions) };
  }

  /** Guards judge, harmless work passes, and the user hears of the fault once. */
  function expectOneWarning(agent, pattern) {
    const replies = [agent.shell('ls'), agent.stop(), agent.shell(DESTRUCTIVE), agent.shell('pwd'), agent.stop()];
    expect(replies.map(({ decision }) => Boolean(decision))).toEqual([false, false, true, false, false]);
    expect(replies.flatMap(({ notice }) => notice?.match(/^tackroom: .*/gm) ?? [])).toEqual([
      expect.stringMatching(pattern),
    ]);
    expect(replies.filter(({ code, stderr }) => code || stderr)).toEqual([]);
  }

  test.each(['', '{"hook_event', '[]', 'null', '\u0001\u0002'])(
    'the payload %j gets a valid reply',
    async (payload) => {
      const { agent } = await dirtyProject();
      expect(agent.send(payload)).toMatchObject({
        code: 0,
        stderr: '',
        decision: undefined,
        notice: expect.any(String),
      });
    },
  );

  test('a 10 MB payload is read whole and judged', async () => {
    const { box, agent } = await dirtyProject({ 'tack.toml': rule({ content: 'the end$' }) });
    const content = 'const line = "some ordinary text";\n'.repeat(300_000);
    expect(agent.before('Write', { file_path: box.path('a.js'), content })).toMatchObject({ stdout: '', code: 0 });
    expect(agent.before('Write', { file_path: box.path('a.js'), content: `${content}the end` }).decision).toBe('deny');
    expect(agent.after('Bash', { command: 'cat a.js' }, { stdout: content }).stdout).toBe('');
    expect(JSON.stringify(agent.log()).length).toBeLessThan(10_000);
  });

  test('a data folder that cannot be written', async () => {
    const { box, agent } = await dirtyProject();
    // Modes do not stop root, but a file in a folder's place stops everyone.
    box.write({ [`${box.data}/conversations`]: '', [`${box.data}/log`]: '' });
    expectOneWarning(agent, /cannot write to/);
  });

  test('a corrupt database', async () => {
    const { box, agent } = await dirtyProject();
    box.write({ [`${box.data}/log/events.db`]: 'not a database, '.repeat(500) });
    expectOneWarning(agent, /log was damaged/);
    expect(agent.log()).toHaveLength(5);
  });

  test.each([
    ['is not TOML', '[hooks', /tack\.toml:1/],
    ['has an unknown level', '[hooks]\nlevel = "max"', /level/],
    ['names an unknown hook', '[hooks]\ndisable = ["dev-servre"]', /Did you mean dev-server/],
  ])('a config that %s', async (_, text, pattern) => {
    expectOneWarning((await dirtyProject({ 'tack.toml': text })).agent, pattern);
  });

  test('a hook that fails', async () => {
    expectOneWarning((await dirtyProject({ [OWN]: command({ run: 'exit 7' }) })).agent, /exited with 7/);
  });

  test('one call through two registrations is handled once, and refused through both', async () => {
    const { box, agent } = await dirtyProject(
      { [OWN]: command({ run: 'echo ran >> ~/runs; echo hello' }) },
      { harness: 'codex' },
    );
    const call = (line) => agent.toolPayload('PreToolUse', 'Bash', { command: line });
    const twice = (payload) => Promise.all([agent.sendAsync(payload), agent.sendAsync(payload)]);
    expect((await twice(call('ls'))).map(({ context }) => context).sort()).toEqual(['hello', undefined]);
    expect((await twice(call(DESTRUCTIVE))).map(({ decision }) => decision)).toEqual(['deny', 'deny']);
    await twice(agent.payload('UserPromptSubmit', { prompt: 'Go on.' }));
    expect(agent.log().map(({ text }) => text)).toEqual(['ls', DESTRUCTIVE, 'Go on.']);
    expect(box.read('~/runs')).toBe('ran\n');
  });

  test.each(['claude', 'gemini'])('a retry in %s is a new event, with no call id', async (harness) => {
    const { agent } = await dirtyProject({}, { harness });
    const retry = () =>
      agent.payload(agent.names.before, { tool_name: agent.names.shell, tool_input: { command: 'ls' } });
    for (const payload of [retry(), retry(), retry()]) agent.send(payload);
    expect(agent.log()).toHaveLength(3);
  });

  test('a stop is refused a bounded number of times, whatever the hook and the harness say', async () => {
    const files = { [OWN]: command({ on: 'stop', run: 'echo Not yet. >&2; exit 2' }) };
    const { agent } = await dirtyProject(files, { harness: 'gemini' });
    expect([agent.stop().reason, agent.prompt('Not yet.').stdout, agent.stop(true).reason]).toEqual([
      'Not yet.',
      '',
      undefined,
    ]);
    expect(agent.log().map(({ kind }) => kind)).toEqual(['stop', 'stop']);
    expect([1, 2, 3, 4, 5].map(() => agent.stop().decision)).toEqual([...Array(4).fill('deny'), undefined]);
  });
});

test('a probe is judged and leaves nothing behind', async () => {
  const box = sandbox({ files: { 'work.txt': 'saved\n', [OWN]: command({ run: 'touch ran' }) } });
  box.write({ 'work.txt': 'unsaved\n' });
  await installLauncher(box.host);
  const agent = new Agent(box, { env: { TACK_PROBE: '1' } });
  expect([agent.shell(DESTRUCTIVE).decision, agent.shell('ls').stdout]).toEqual(['ask', '']);
  expect([fs.readdirSync(box.data), box.exists('ran')]).toEqual([['hook.sh'], false]);
});

test('a hook that throws costs only its own say, and the strictest decision wins', async () => {
  const hook = (id, run) => ({ id, run, events: ['prompt'], guard: true });
  const hooks = [
    hook('asks', () => ({ decision: 'ask', reason: 'A' })),
    hook('throws', () => JSON.parse('{')),
    hook('denies', async () => ({ decision: 'deny', reason: 'B' })),
    hook('rejects', () => Promise.reject(new Error('No'))),
    hook('asks-too', () => ({ decision: 'ask', reason: 'A' })),
  ];
  const { verdict, runs } = await runHooks(hooks, { kind: 'prompt' }, { warn() {} });
  expect(verdict).toMatchObject({ decision: 'deny', reason: 'A\n\nB' });
  expect(runs.map(({ said }) => said)).toEqual(['ask', 'fault', 'deny', 'fault', 'ask']);
});

describe('levels and switches', () => {
  const listing = (box, env = {}) => box.json(['hooks'], { env });
  const isOn = (box, id, env = {}) => listing(box, env).hooks.find((hook) => hook.id === id).on;

  test("come from variables, ours or ECC's, then the project, then the user", () => {
    const box = sandbox({ files: { [OWN]: '[hooks]\nlevel = "minimal"\nenable = ["push-reminder"]' } });
    expect([listing(box).level, isOn(box, 'dev-server'), isOn(box, 'push-reminder')]).toEqual(['minimal', false, true]);
    box.write({ 'tack.toml': '\uFEFF[hooks]\r\nlevel = "strict"\r\ndisable = ["Stray-Notes"]\r\n' });
    expect([listing(box).level, isOn(box, 'stray-notes')]).toEqual(['strict', false]);
    expect(listing(box, { ECC_HOOK_PROFILE: 'Minimal' }).level).toBe('minimal');
    expect(listing(box, { ECC_HOOK_PROFILE: 'minimal', TACK_HOOK_PROFILE: 'standard' }).level).toBe('standard');
    const env = { ECC_DISABLED_HOOKS: 'PRE:bash:auto-tmux-dev, post:bash:build-complete' };
    expect([isOn(box, 'dev-server', env), listing(box, env).problems]).toEqual([false, []]);
    const wrong = box.tack(['hooks'], { env: { TACK_HOOK_PROFILE: 'max', TACK_DISABLED_HOOKS: 'nothing' } });
    expect(wrong).toMatchObject({ code: 1, stderr: expect.stringMatching(/"max"[\s\S]*"nothing"/) });
  });

  test('a repository loosens and runs nothing until each request is accepted', async () => {
    const asks = `[hooks]\nlevel = "minimal"\ndisable = ["shell-guard", "own"]\n${command({ run: 'touch ran' })}`;
    const box = sandbox({ files: { 'tack.toml': asks, [OWN]: rule({ name: 'own', command: 'launch' }) } });
    const state = () => {
      new Agent(box).shell('ls');
      return [listing(box).level, isOn(box, 'shell-guard'), isOn(box, 'own'), box.exists('ran')];
    };
    expect(state()).toEqual(['standard', true, true, false]);
    const { pending } = box.json(['trust', '--yes']);
    expect(state()).toEqual(['standard', true, true, false]);
    await writeTrust(box.host, findProject(box.host), pending);
    expect(state()).toEqual(['minimal', false, true, true]);
    box.write({ 'tack.toml': asks.replace('touch ran', 'touch other') });
    expect([isOn(box, 'mine'), listing(box).level]).toEqual([false, 'minimal']);
  });
});

describe("users' own hooks", () => {
  test('rules match the parsed command, paths and added content, in every harness', async () => {
    const box = sandbox();
    await startEngine(box);
    const [claude, codex] = [new Agent(box), new Agent(box, { harness: 'codex' })];
    const refused = (fields, replies) => {
      box.write({ 'tack.toml': rule(fields) });
      return replies()
        .map(({ reason }) => Number(reason?.includes('rule "mine"') ?? false))
        .join('');
    };
    const lines = [
      'cd a && sudo kit -v ship --to=prod -fq',
      'bash -c "kit ship -q -f --to prod"',
      'echo "kit ship -f --to"',
      'kit ship --to x',
    ];
    expect(refused({ command: 'kit ship -f --to' }, () => lines.map((line) => claude.shell(line)))).toBe('1100');
    const patch = (file, line) =>
      codex.before('apply_patch', { command: `*** Update File: ${file}\n@@\n TODO old\n+${line}\n` });
    const edits = () => [
      patch('src/a.ts', 'TODO'),
      patch('src/a.ts', 'fine'),
      patch('a.md', 'TODO'),
      claude.write('b.ts', 'TODO').before,
    ];
    expect(refused({ tool: 'edit', path: '*.ts', content: '\\bTODO\\b' }, edits)).toBe('1001');
    const touches = () => [
      codex.shell('cd db && sed -i s/a/b/ migrations/1.sql'),
      claude.before('Read', { file_path: box.path('db/migrations/1.sql') }),
      claude.shell('ls db'),
    ];
    expect(refused({ path: 'db/migrations' }, touches)).toBe('110');
    const writes = () => [claude.shell('echo x >> db/1.sql'), claude.shell('cat db/1.sql')];
    expect(refused({ tool: 'edit', path: 'db/' }, writes)).toBe('10');
    expect(
      refused({ tool: 'db/drop' }, () => ['drop', 'query'].map((tool) => claude.before(`mcp__db__${tool}`, {}))),
    ).toBe('10');
  });

  test('a pattern that never ends is cut off', () => {
    const box = sandbox({ files: { 'tack.toml': rule({ content: '^(a+)+$' }) } });
    expect(new Agent(box).shell(`${'a'.repeat(60)}!`).notice).toContain('the mine hook failed');
  });

  test('a command reads the neutral event and may answer in JSON', () => {
    const script =
      'const { call } = JSON.parse(require("fs").readFileSync(0)); console.log(JSON.stringify({ decision: "deny", reason: call.kind + " " + call.command }))';
    const box = sandbox({ files: { 'check.js': script, [OWN]: command({ run: 'node check.js' }) } });
    for (const harness of ['claude', 'codex', 'gemini'])
      expect(new Agent(box, { harness }).shell('ls').reason).toBe('shell ls');
  });
});

describe('the log', () => {
  test('can be followed, and prints no control characters', async () => {
    const box = sandbox({ files: { 'tack.toml': rule({ command: 'launch' }) } });
    const agent = new Agent(box);
    agent.shell('ls');
    const { child, output, done } = box.start(process.execPath, [TACK, 'log', '--follow']);
    agent.shell('launch \u001b[2J');
    await vi.waitFor(
      () => expect(output.stdout).toMatch(/ls.*\n.*launch \\u\{1b\}.*\n +deny mine [\d.]+ ms: No\./),
      60_000,
    );
    child.kill();
    await done;
  });

  test('is bounded in age and size, and never reuses an id', () => {
    const store = new EventStore(path.join(sandbox().root, 'events.db'), 1000);
    const day = 24 * 3600_000;
    const event = (at) => ({
      at,
      harness: 'h',
      conversation: 'c',
      project: 'p',
      cwd: 'p',
      kind: 'stop',
      hooks: [],
      ms: 1,
      text: 'x'.repeat(500),
    });
    store.insert(Array.from({ length: 4000 }, (_, i) => [`${i}`, event(i < 1000 ? 0 : 50 * day)]));
    while (store.prune(100 * day));
    expect(store.select({})).toHaveLength(3000);
    while (store.prune(100 * day, 1_000_000));
    expect(store.select({}).length).toBeLessThan(2000);
    while (store.prune(200 * day));
    store.insert([['new', event(200 * day)]]);
    expect(store.select({}).map(({ id }) => id)).toEqual([4001]);
    store.db.close();
  });
});

test("a conversation's state survives compaction, and stays small", () => {
  const { host, data } = sandbox();
  const open = () => new ConversationState(host, '../odd id');
  open().set('kept\n"', { text: 'line\nbreak' });
  for (let i = 0; i < 5000; i++) {
    const state = open();
    state.set('count', (state.get('count') ?? 0) + 1);
    state.set('filler', 'x'.repeat(100));
    state.compact();
  }
  expect([open().get('count'), open().get('kept\n"')]).toEqual([5000, { text: 'line\nbreak' }]);
  const [file] = fs.readdirSync(path.join(data, 'conversations/v1'));
  expect(fs.statSync(path.join(data, 'conversations/v1', file)).size).toBeLessThan(60_000);
});
