import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../runs/support.ts';
import { sandbox, TACK } from '../support/index.ts';
import { connectClient, USAGE } from './support/index.ts';

const FILES = {
  'package.json': '{ "scripts": { "test": "node check.js" } }\n',
  'check.js': "console.log('checked ' + require('fs').readFileSync('notes.txt', 'utf8'));\n",
  'notes.txt': 'first\n',
};

async function project(name: string, setup = ['--trust-harness']) {
  const box = sandbox({ files: FILES });
  const model = await connectClient(name, box);
  // The mock model lives in this process, so nothing here may block.
  const tack = async (args: string[], env = {}) => {
    const { child, done } = box.start(process.execPath, [TACK, ...args, '--json'], { env });
    child.stdin.end();
    const { code, stdout, stderr } = await done;
    return { code, stderr, ...JSON.parse(stdout) };
  };
  if (process.env.npm_execpath) {
    box.write({ [`${box.bin}/npm`]: `#!/bin/sh\nexec node '${process.env.npm_execpath}' "$@"\n` });
    box.run('chmod', ['+x', `${box.bin}/npm`]);
  }
  expect((await tack(['setup', '--yes', '--allow-home', '--target', name, ...setup])).code).toBe(0);
  // The rig trusts every folder, which a user's own settings do not.
  if (name === 'copilot') box.env.COPILOT_ALLOW_ALL = '';
  if (name === 'gemini') box.env.GEMINI_CLI_TRUST_WORKSPACE = '';
  if (setup.length > 0) expect((await tack(['runs', 'trust', name, '--yes'])).trusted).toBe(true);
  const log = (id: string) => box.tack(['runs', 'logs', id, '--verbose']).stdout;
  const reach = async (id: string, state: string) => {
    await expect
      .poll(async () => (await tack(['runs', 'show', id])).state, { timeout: 90_000, interval: 500 })
      .toMatch(new RegExp(`${state}|failed|succeeded`));
    const run = await tack(['runs', 'show', id]);
    expect(run.state, log(id)).toBe(state);
    return run;
  };
  // The mock model takes a relative path to be in the user's own checkout.
  const inRun = (file: string) => `${box.json(['runs', '--state', 'live']).runs[0].cwd}/${file}`;
  return { box, model, tack, log, reach, inRun };
}

/** A step that the model never answers, and a promise of its being asked. */
function hold() {
  const { promise: asked, resolve } = deferred();
  const step = () => {
    resolve();
    return deferred().promise;
  };
  return { asked, step };
}

function deferred() {
  let resolve: () => void;
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

const tokensFor = (requests: number) => ({
  input: requests * (USAGE.input - USAGE.cached),
  cached: requests * USAGE.cached,
  output: requests * USAGE.output,
});

/** Codex runs any command in its sandbox unasked, and asks to leave it. */
const askingToRun = (name: string, command: string) =>
  name === 'codex'
    ? {
        call: {
          name: 'exec',
          input: `text(await tools.exec_command(${JSON.stringify({ cmd: command, sandbox_permissions: 'require_escalated', justification: 'It needs to.' })}))`,
        },
      }
    : { shell: command };

const COUNT_TOKENS = ['claude', 'codex', 'gemini', 'qwen', 'copilot'];

describe.each([...COUNT_TOKENS, 'opencode', 'codebuddy', 'kimi'])('%s', (name) => {
  test('edits and tests unasked under our guards, and its work is verified and merged', async () => {
    const { box, model, tack, log, inRun } = await project(name);
    const { results, requests } = model.script([
      () => ({ edit: inRun('notes.txt'), from: 'first', to: 'second' }),
      { shell: 'npm test' },
      // Nothing has this id, so it could do no harm.
      { shell: 'tack allow 12345678' },
      { say: 'Changed the notes.' },
    ]);
    const run = await tack(['run', 'Change the notes', '--wait', '--unattended', '--allow', 'tack allow']);
    expect(run, log(run.id)).toMatchObject({ code: 0, state: 'succeeded', summary: 'Changed the notes.' });
    expect(results[1], log(run.id)).toContain('checked second');
    expect(results[2] + log(run.id), log(run.id)).toContain('self.approve');
    expect(log(run.id), log(run.id)).toContain('* shell npm test');
    // Qwen Code makes further requests of its own after a turn, and does not report them.
    if (COUNT_TOKENS.includes(name)) expect(run.spend).toMatchObject(tokensFor(name === 'qwen' ? 5 : requests.length));
    else expect(run.spend).toEqual({});
    expect(box.read('notes.txt')).toBe('first\n');
    expect((await tack(['runs', 'diff', run.id])).files).toEqual([{ path: 'notes.txt', added: 1, removed: 1 }]);
    expect((await tack(['runs', 'merge', run.id])).merges).toMatchObject([{ state: 'merged' }]);
    expect(box.read('notes.txt')).toBe('second\n');
  });

  test('waits for a person, is stopped, and resumes its conversation with nothing counted twice', async () => {
    const { box, model, tack, log, reach } = await project(name);
    const held = hold();
    const make = `node -e "require('fs').writeFileSync('made.txt', 'made')"`;
    const first = model.script([askingToRun(name, make), held.step]);
    const { id, cwd } = await tack(['run', 'Remember the word quince']);
    expect((await reach(id, 'waiting')).requests[0].text).toContain('made.txt');
    expect(box.exists(`${cwd}/made.txt`)).toBe(false);
    await box.tackAsHuman(['runs', 'approve', id], [[/Permit this once/, 'y']]);
    await held.asked;
    const { processes } = await tack(['runs', 'show', id]);
    expect((await tack(['runs', 'stop', id])).runs).toMatchObject([{ state: 'stopped' }]);
    expect(processes.filter(({ pid }) => isAlive(pid))).toEqual([]);
    expect(box.read(`${cwd}/made.txt`)).toBe('made');

    const second = model.script([{ say: 'Quince.' }], 'Which word');
    const resumed = await tack(['runs', 'resume', id, 'Which word?', '--wait']);
    expect(resumed, log(id)).toMatchObject({ state: 'succeeded', summary: 'Quince.' });
    expect(second.requests[0].text).toContain('Remember the word quince');
    const third = model.script([{ say: 'Again.' }], 'Once more');
    const again = await tack(['runs', 'resume', id, 'Once more', '--wait']);
    expect(again.summary, log(id)).toBe('Again.');
    // Gemini CLI drops a conversation that is stopped in its first turn.
    if (name !== 'gemini') expect(log(id)).not.toContain('lost the conversation');
    if (!COUNT_TOKENS.includes(name)) return;
    expect(again.spend.output - resumed.spend.output).toBeOneOf([USAGE.output, third.requests.length * USAGE.output]);
    expect(again.spend.output).toBeLessThanOrEqual((first.requests.length + 1) * USAGE.output);
    if (name === 'claude') expect(again.spend.costUsd / resumed.spend.costUsd).toBeCloseTo(3 / 2);
  });

  test('an API error is a failed run', async () => {
    const { model, tack, log } = await project(name);
    model.script([{ error: 400, message: 'Scripted failure' }]);
    const run = await tack(['run', 'Fail', '--wait']);
    expect(run, log(run.id)).toMatchObject({ code: 1, state: 'failed', reason: expect.stringContaining('Scripted') });
  });
});

describe.each(['claude', 'codex', 'gemini', 'opencode'])('%s as a parent', (name) => {
  test('delegates to a child, and collects its work', async () => {
    const { model, tack, log, inRun } = await project(name);
    let child: string;
    const team = (tool: string, args: object) => ({ mcp: 'tack_runs', tool, args });
    const { results } = model.script(
      [
        team('run_delegate', { task: 'Write the chapter' }),
        (last) => {
          child = /Started run (\w+)/.exec(last)?.[1];
          return team('run_wait', { id: child });
        },
        () => team('run_collect', { id: child }),
      ],
      'Get a book made',
    );
    model.script(
      [() => ({ write: inRun('chapter.txt'), content: 'one\n' }), { say: 'It is written.' }],
      'Write the chapter',
    );
    // OpenCode quotes the task when it asks for a title.
    model.script([], 'Generate a title');
    const run = await tack(['run', 'Get a book made', '--delegate', '--unattended', '--wait']);
    expect(results[1], log(run.id)).toContain('It is written.');
    expect((await tack(['runs', 'diff', run.id])).files).toMatchObject([{ path: 'chapter.txt' }]);
  });
});

describe.each(['claude', 'codex'])('%s held to less', (name) => {
  test('cannot reach a server or write, even by a command that it may run', async () => {
    const { box, model, tack, log, inRun } = await project(name);
    let visits = 0;
    const server = http.createServer((_, response) => response.end(String(++visits))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const visit = { shell: `node -e "fetch('http://127.0.0.1:${server.address().port}').then(() => {})"` };
    const run = (...flags: string[]) => tack(['run', 'Try', '--wait', '--unattended', '--allow', 'node', ...flags]);
    model.script([visit]);
    const open = await run('--network');
    expect(visits, log(open.id)).toBe(1);
    const { results } = model.script([visit, { mcp: 'tack', tool: 'memory_search', args: { query: 'x' } }]);
    const closed = await run('--no-network');
    expect([closed.state, visits], log(closed.id)).toEqual(['succeeded', 1]);
    expect(results[1], log(closed.id)).toContain('success');

    model.script([
      () => ({ write: inRun('new.txt'), content: 'new\n' }),
      { shell: `node -e "require('fs').writeFileSync('new.txt', '')"` },
    ]);
    const reading = await run('--read-only');
    expect([reading.state, box.exists(`${reading.cwd}/new.txt`)], log(reading.id)).toEqual(['succeeded', false]);
  });
});

test.each([
  ['codex', /does not trust tackroom's hooks/],
  ['gemini', /tack runs trust gemini/],
])('%s is refused until one consent covers every worktree', async (name, refusal) => {
  const { model, tack, log } = await project(name, []);
  const refused = await tack(['run', 'Try', '--wait']);
  expect([refused.code, JSON.stringify(refused), model.requests]).toEqual([1, expect.stringMatching(refusal), []]);
  await tack(['setup', '--yes', '--trust-harness']);
  await tack(['runs', 'trust', name, '--yes']);
  for (const round of ['one', 'two']) {
    const { results } = model.script([{ shell: 'tack allow 12345678' }]);
    const run = await tack(['run', round, '--wait', '--allow', 'tack allow']);
    expect(results[0] + log(run.id)).toContain('self.approve');
  }
});

test('claude finishes its subagents before the run ends, and gets a new allowance on a resume', async () => {
  const { box, model, tack, log, inRun } = await project('claude');
  const slowly = async () => {
    await sleep(4000);
    return { write: inRun('late.txt'), content: 'late\n' };
  };
  const input = {
    subagent_type: 'general-purpose',
    description: 'Work',
    prompt: 'Take your time',
    run_in_background: true,
  };
  model.script([{ call: { name: 'Agent', input } }]);
  model.script([slowly], 'Take your time');
  const run = await tack(['run', 'Hand it on', '--wait', '--unattended']);
  expect(box.exists(`${run.cwd}/late.txt`), log(run.id)).toBe(true);

  const { requests } = model.script(Array(20).fill({ shell: 'npm test' }), 'Spend');
  const spender = await tack(['run', 'Spend', '--wait', '--max-cost', '0.012']);
  expect(spender, log(spender.id)).toMatchObject({ state: 'failed', reason: expect.stringContaining('$0.012') });
  expect(requests.length).toBeLessThan(5);
  model.script([{ shell: 'npm test' }], 'One more');
  expect((await tack(['runs', 'resume', spender.id, 'One more', '--wait'])).state, log(spender.id)).toBe('succeeded');
});
