import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { hookCommand, installLauncher, launcherIsCurrent, removeLauncher } from '../../src/hooks/launcher.ts';
import { parseExports } from '../../src/hooks/resident/exports.ts';
import { REPO, sandbox, TACK } from '../support/index.ts';
import { Agent, startEngine } from './agent.ts';

// Codex runs hooks in the user's login shell.
const SHELLS = ['/bin/sh', '/bin/bash', '/bin/zsh'].filter((shell) => fs.existsSync(shell));
const RULE = '[[hooks.rules]]\nname = "no-publish"\naction = "deny"\ncommand = "launch"\nmessage = "Not 现在."\n';
const userCommand = (run, on = 'before-tool') =>
  `[[hooks.commands]]\nname = "mine"\non = "${on}"\ntool = "read"\ntimeout = 100\nrun = ${JSON.stringify(run)}\n`;
const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });
const enginePid = (box) => box.json(['engine', 'status']).pid;
const launch = (agent) => agent.toolPayload('PreToolUse', 'Bash', { command: 'launch' });
const read = (agent) => agent.toolPayload('PreToolUse', 'Read', { file_path: 'a' });

/** The project's rule refuses `launch`; `own` is the user's own tack.toml. */
async function resident(own = '', options = {}) {
  const box = sandbox({ files: { 'tack.toml': RULE, '~/.config/tack/tack.toml': own }, ...options });
  return { box, pid: await startEngine(box), agent: new Agent(box) };
}

describe.each(SHELLS)('through %s', (shell) => {
  test("the engine answers, with each caller's folder and environment and no Node on the PATH", async () => {
    const run = 'echo "$PPID $ODD $PWD"';
    const { box, pid, agent } = await resident(userCommand(run), { home: "Pat's 家 $x" });
    const env = { PATH: '/nowhere', ODD: 'a "b" \'c\' $d\nexport ODD=é' };
    expect(agent.send(read(agent), { shell, env }).context).toBe(`${pid} ${env.ODD} ${box.project}`);
    expect(agent.send(launch(agent), { shell, env })).toMatchObject({ decision: 'deny', stderr: '', code: 0 });
    expect(agent.send(launch(agent), { shell, env: { TACK_DISABLED_HOOKS: 'no-publish' } }).stdout).toBe('');
    box.write({ '~/other/a': '' });
    expect(agent.send({ ...launch(agent), cwd: box.path('~/other') }, { shell }).stdout).toBe('');
    box.write({ 'tack.toml': '' });
    expect(agent.send(launch(agent), { shell }).stdout).toBe('');
  });

  test('a call is still judged when the engine is killed in the middle of it', async () => {
    const run =
      'if [ -e started ]; then echo judged >&2; exit 2; fi; touch started; until [ -e over ]; do sleep 0.1; done';
    const { box, pid, agent } = await resident(userCommand(run));
    const reply = agent.sendAsync(read(agent), { shell });
    await soon(() => box.read('started'));
    process.kill(pid, 'SIGKILL');
    expect(await reply).toMatchObject({ reason: 'judged', stderr: '' });
    box.write({ over: '' });
    expect(agent.log()).toHaveLength(1);
    await soon(() => expect([undefined, pid]).not.toContain(enginePid(box)));
  });

  test('a frozen engine is gone around, then replaced', async () => {
    const { box, pid, agent } = await resident();
    process.kill(pid, 'SIGSTOP');
    expect(agent.send(launch(agent), { shell })).toMatchObject({ decision: 'deny', stderr: '' });
    await soon(() => expect([undefined, pid]).not.toContain(enginePid(box)));
    expect(agent.log()).toHaveLength(1);
  });

  test('a hook slower than the deadline is waited for, runs once, and holds up no other agent', async () => {
    const run = 'echo ran >> runs; sleep 3; until [ -e over ]; do sleep 0.1; done; echo slow';
    const { box, pid, agent } = await resident(userCommand(run));
    const slow = agent.sendAsync(read(agent), { shell });
    await soon(() => box.read('runs'));
    const other = new Agent(box);
    expect((await other.sendAsync(launch(other), { shell })).decision).toBe('deny');
    box.write({ over: '' });
    expect((await slow).context).toBe('slow');
    expect([box.read('runs'), enginePid(box)]).toEqual(['ran\n', pid]);
  });

  test('without a launcher, tack on the PATH judges; without either, nothing is blocked', async () => {
    const box = sandbox({ files: { 'tack.toml': RULE } });
    const agent = new Agent(box);
    expect(agent.send(launch(agent), { shell }).decision).toBe('deny');
    expect(fs.existsSync(path.join(box.data, 'engine'))).toBe(false);
    const silent = { code: 0, stdout: '', stderr: '' };
    expect(agent.send(launch(agent), { shell, env: { PATH: '/nowhere' } })).toMatchObject(silent);
    await installLauncher(box.host);
    const launcher = path.join(box.data, 'hook.sh');
    box.write({ [launcher]: box.read(launcher).replace(TACK, '/removed/tack.cjs') });
    expect(launcherIsCurrent(box.host)).toBe(false);
    expect(agent.send(launch(agent), { shell, env: { PATH: '/nowhere' } })).toMatchObject(silent);
  });

  test('exported variables are read back whole', () => {
    const value = fc.string({ unit: fc.constantFrom(...'a \'"\\$`\n\t\x01=é中大😀!)', 'export B=') });
    const readsBack = (A, B, LANG) => {
      const PATH = `/bin:${A}::${B}`;
      // With a socket for its input, bash takes itself for a remote shell and reads its start-up files.
      const options = { env: { A, B, PATH, LANG, HOME: '/nowhere' }, stdio: ['ignore', 'pipe'], encoding: 'utf8' };
      const { stdout } = spawnSync(shell, ['-c', 'export -p'], options);
      expect(parseExports(stdout)).toMatchObject({ A, B, PATH });
    };
    fc.assert(fc.property(value, value, fc.constantFrom('C', 'C.UTF-8'), readsBack), { seed: 1, numRuns: 150 });
  });
});

test('eight agents that start together lose no event and leave one engine', async () => {
  const box = sandbox({ files: { 'tack.toml': RULE } });
  await installLauncher(box.host);
  const agents = Array.from({ length: 8 }, () => new Agent(box));
  const work = async (agent, i) => {
    for (let call = 0; call < 40; call++) {
      const reply = await agent.sendAsync(call % 2 ? launch(agent) : read(agent), { shell: SHELLS[i % 2] });
      expect(reply).toMatchObject({ decision: call % 2 ? 'deny' : undefined, stderr: '', notice: undefined });
    }
  };
  await Promise.all(agents.map(work));
  expect(agents.map((agent) => agent.log().length)).toEqual(Array(8).fill(40));
  const folders = () => fs.readdirSync(path.join(box.data, 'engine')).filter((name) => /^\d+$/.test(name));
  await soon(() => expect(folders()).toEqual([String(enginePid(box))]));
});

test('an answer that nobody collected does not reach the next caller', async () => {
  const { box, pid, agent } = await resident();
  const slot = path.join(box.data, 'engine', String(pid), '0');
  await soon(() => expect(fs.existsSync(`${slot}.call`)).toBe(false));
  const reader = fs.openSync(slot, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  fs.writeFileSync(`${slot}.call`, ['1', '1', 'claude', '', box.project, JSON.stringify(read(agent)), ''].join('\0'));
  fs.writeFileSync(path.join(path.dirname(slot), 'calls'), '0\n');
  await soon(() => expect(agent.log()).toHaveLength(1));
  fs.closeSync(reader);
  await soon(() => expect(fs.existsSync(`${slot}.call`)).toBe(false));
  box.write({ '~/.config/tack/tack.toml': userCommand('echo $PPID') });
  expect(agent.send(read(agent)).context).toBe(String(pid));
});

test('settings that the engine has kept give way to an edit', async () => {
  const { box, agent } = await resident();
  const afterRest = async () => {
    await sleep(2700);
    return [agent.send(launch(agent)), agent.send(launch(agent))].map(({ decision }) => decision);
  };
  expect(await afterRest()).toEqual(['deny', 'deny']);
  box.write({ 'tack.toml': RULE.replace('"launch"', '"launcx"') });
  expect(agent.send(launch(agent)).decision).toBeUndefined();
  expect(await afterRest()).toEqual([undefined, undefined]);
  box.write({ '~/.config/tack/tack.toml': RULE });
  expect(agent.send(launch(agent)).decision).toBe('deny');
});

test('its folder is private, and keeps no payload', async () => {
  const { box, pid, agent } = await resident();
  agent.send(launch(agent));
  const folder = path.join(box.data, 'engine', String(pid));
  for (const each of [folder, path.dirname(folder)]) expect(fs.statSync(each).mode & 0o777).toBe(0o700);
  await soon(() => expect(fs.readdirSync(folder).filter((name) => name.includes('.'))).toEqual(['info.json']));
});

test.runIf(process.getuid?.() === 0)("a launcher or engine folder that is another user's is not used", async () => {
  const { box, pid, agent } = await resident(userCommand('echo $PPID'));
  fs.chownSync(path.join(box.data, 'engine'), 12345, 12345);
  expect(agent.send(read(agent)).context).toMatch(new RegExp(`^(?!${pid}$)\\d+$`));
  box.write({ [path.join(box.data, 'hook.sh')]: 'exit 0\n' });
  fs.chownSync(path.join(box.data, 'hook.sh'), 12345, 12345);
  expect(agent.send(launch(agent)).decision).toBe('deny');
});

test('an upgrade replaces the engine', async () => {
  const box = sandbox({ files: { 'tack.toml': RULE } });
  const copy = path.join(box.root, 'copy');
  fs.cpSync(path.join(REPO, 'dist'), path.join(copy, 'dist'), { recursive: true });
  fs.symlinkSync(path.join(REPO, 'node_modules'), path.join(copy, 'node_modules'));
  await installLauncher(box.host);
  const [launcher, cli] = [path.join(box.data, 'hook.sh'), path.join(copy, 'dist/cli/tack.cjs')];
  box.write({ [launcher]: box.read(launcher).replace(TACK, cli) });
  const agent = new Agent(box);
  agent.send(read(agent));
  const old = Number(await soon(() => box.read(path.join(box.data, 'engine/serving-3'))));
  fs.appendFileSync(cli, '\n');
  expect(agent.send(launch(agent)).decision).toBe('deny');
  await soon(() => expect([undefined, old]).not.toContain(enginePid(box)));
});

test('it leaves when idle, and stops when told', async () => {
  const { box, pid } = await resident();
  expect(box.json(['engine', 'stop'])).toEqual({ stopped: true, pid });
  expect(box.json(['engine', 'status'])).toEqual({ running: false });
  box.write({ [path.join(box.data, 'engine/starting')]: '' });
  expect(await box.start(process.execPath, [TACK, 'engine', 'serve', '200']).done).toMatchObject({ code: 0 });
  expect(fs.readdirSync(path.join(box.data, 'engine'))).toEqual(['lock']);
  await startEngine(box);
  await removeLauncher(box.host);
  expect(fs.readdirSync(box.data)).not.toContain('engine');
});

test('the registered lines stay the same, byte for byte', () => {
  expect(hookCommand('codex', { platform: 'darwin' })).toBe(
    'set -- codex; tack_sh="${TACK_HOME:=${XDG_DATA_HOME:=$HOME/.local/share}/tack}/hook.sh"; [ -O "$tack_sh" ] && . "$tack_sh"; tack hook codex 2>/dev/null || true',
  );
  expect(hookCommand('claude', { platform: 'win32' })).toBe(hookCommand('claude', { platform: 'linux' }));
  expect(hookCommand('gemini', { platform: 'win32' })).toBe('cmd /d /c "tack hook gemini 2>nul || exit 0"');
});
