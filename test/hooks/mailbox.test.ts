import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { hookCommand } from '../../src/hooks/launcher.ts';
import { sandbox } from '../support/index.ts';
import { Agent, startEngine } from './agent.ts';

const SHELLS = ['/bin/sh', '/bin/bash', '/bin/zsh'].filter((shell) => fs.existsSync(shell));
const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** Sends through the entry that Claude Code runs when a shell command has succeeded. */
class Reporter extends Agent {
  get line() {
    return ['-c', hookCommand('claude', { platform: 'linux', mayLeave: true })];
  }
}

async function resident(own = '') {
  const box = sandbox({ files: { '~/.config/tack/tack.toml': own }, home: "Pat's 家" });
  const pid = await startEngine(box);
  const [agent, reporter] = [new Agent(box), new Reporter(box)];
  const mailbox = `${box.data}/engine/${pid}/from-${process.pid}/result`;
  /** Announces a command, and returns the payload of its success. */
  const begin = (command, stdout = 'ok', fields = {}) => {
    const call = { tool_use_id: randomUUID(), ...fields };
    const { context, notice } = agent.send(agent.toolPayload('PreToolUse', 'Bash', { command }, call));
    const success = agent.toolPayload('PostToolUse', 'Bash', { command }, { ...call, tool_response: { stdout } });
    return { context, notice, success };
  };
  // The engine opens a mailbox just after its reply, and so before it reads another event.
  const hasMailbox = () => agent.send({ hook_event_name: 'Nothing' }) && fs.existsSync(mailbox);
  const story = () => agent.log().map(({ kind, text }) => `${kind} ${text}`);
  return { box, pid, agent, reporter, begin, hasMailbox, story };
}

describe.each(SHELLS)('through %s', (shell) => {
  test("an ordinary command's result is left for the engine, which takes it before the next call", async () => {
    const { pid, reporter, agent, begin, hasMailbox, story } = await resident();
    const output = `第一行\n${'x'.repeat(300_000)}`;
    const { success } = begin('ls', output);
    expect(hasMailbox()).toBe(true);
    process.kill(pid, 'SIGSTOP');
    // With no Node to fall back on, only the mailbox can take it.
    const reply = reporter.send(success, { shell, env: { NODE_OPTIONS: '--no-such-option' } });
    process.kill(pid, 'SIGCONT');
    expect(reply).toMatchObject({ stdout: '', stderr: '', code: 0 });
    begin('pwd');
    await soon(() => expect(story()).toEqual(['before-tool ls', 'after-tool ls', 'before-tool pwd']));
    expect(agent.log()[1]).toMatchObject({ outcome: 'success', output: expect.stringContaining('第一行') });
  });

  test('without a mailbox, or with a dead engine, the result is judged as any event is', async () => {
    const { pid, reporter, begin, hasMailbox, story } = await resident();
    const address = 'https://example.com/team/app/pull/7';
    const opened = begin('gh pr create --fill', address);
    expect(hasMailbox()).toBe(false);
    expect(reporter.send(opened.success, { shell })).toMatchObject({
      notice: expect.stringContaining(address),
      stderr: '',
    });
    const { success } = begin('ls');
    expect(hasMailbox()).toBe(true);
    await soon(() => expect(story()).toHaveLength(3));
    process.kill(pid, 'SIGKILL');
    await soon(() => expect(() => process.kill(pid, 0)).toThrow());
    expect(reporter.send(success, { shell })).toMatchObject({ stderr: '', code: 0 });
    expect(story().at(-1)).toBe('after-tool ls');
  });
});

test("the agent waits for a loop's warning, and for its user's own hook", async () => {
  const { reporter, begin } = await resident();
  const replies = [1, 2, 3].map(() => reporter.send(begin('ls').success).context);
  expect(replies).toEqual([undefined, undefined, expect.stringContaining('loop')]);

  const own = await resident('[[hooks.commands]]\nname = "mine"\non = "after-tool"\nrun = "echo Mine."\n');
  const { success } = own.begin('ls');
  expect(own.hasMailbox()).toBe(false);
  expect(own.reporter.send(success).context).toBe('Mine.');
});

test('what a hook says of a result that was left goes with the next call, once', async () => {
  const { box, reporter, begin, hasMailbox } = await resident();
  const usage = { message: { usage: { input_tokens: 180_000 } } };
  box.write({ '~/transcript.jsonl': `${JSON.stringify(usage)}\n` });
  const fields = { transcript_path: box.path('~/transcript.jsonl'), context_window: { context_window_size: 200_000 } };
  const { success } = begin('ls', 'ok', fields);
  expect(hasMailbox()).toBe(true);
  expect(reporter.send(success).stdout).toBe('');
  const left = expect.stringContaining('10% of the context window');
  expect(begin('pwd')).toMatchObject({ context: left, notice: left });
  expect(begin('date')).toMatchObject({ context: undefined, notice: undefined });
});

test('commands that run at once have no mailbox, and one that never reports is forgotten at the stop', async () => {
  const { agent, reporter, begin, hasMailbox, story } = await resident();
  const calls = ['ls', 'pwd', 'date'].map((command) => begin(command));
  expect(hasMailbox()).toBe(false);
  await Promise.all(calls.slice(1).map(({ success }) => reporter.sendAsync(success)));
  agent.stop();
  begin('id');
  expect(hasMailbox()).toBe(true);
  const results = () => story().filter((line) => line.startsWith('after'));
  await soon(() => expect(results().sort()).toEqual(['after-tool date', 'after-tool pwd']));
});

test('a command that fails leaves no mailbox behind', async () => {
  const { box, pid, agent, begin, hasMailbox } = await resident();
  const { success } = begin('ls missing');
  expect(hasMailbox()).toBe(true);
  agent.send({ ...success, hook_event_name: 'PostToolUseFailure', error: 'Exit code 2' });
  expect(fs.readdirSync(`${box.data}/engine/${pid}`).filter((name) => name.startsWith('from-'))).toEqual([]);
});

test('eight agents of one harness lose no result, and one that comes twice is taken once', async () => {
  const { box, reporter, begin, hasMailbox, story } = await resident();
  const { success } = begin('ls');
  expect(hasMailbox()).toBe(true);
  await Promise.all([reporter.sendAsync(success), reporter.sendAsync(success)]);
  await soon(() => expect(story()).toEqual(['before-tool ls', 'after-tool ls']));

  const agents = Array.from({ length: 8 }, () => new Agent(box));
  const work = async (agent) => {
    for (let i = 0; i < 12; i++) {
      const before = agent.toolPayload('PreToolUse', 'Bash', { command: `echo ${i}` });
      await agent.sendAsync(before);
      await reporter.sendAsync({ ...before, hook_event_name: 'PostToolUse', tool_response: { stdout: 'ok' } });
    }
  };
  await Promise.all(agents.map(work));
  await soon(() => expect(agents.map((agent) => agent.log().length)).toEqual(Array(8).fill(24)));
});

test("no variable sends a guard's event to the mailbox", async () => {
  const { agent, begin, hasMailbox } = await resident();
  begin('ls');
  expect(hasMailbox()).toBe(true);
  const wipe = agent.toolPayload('PreToolUse', 'Bash', { command: 'rm -rf ~' });
  expect(agent.send(wipe, { env: { tack_leave: '1' } }).decision).toBeDefined();
});
