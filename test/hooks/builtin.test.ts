import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { foregroundServer } from '../../src/hooks/checks/servers.ts';
import { statusLineCommand } from '../../src/hooks/launcher.ts';
import { fakeSecret } from '../safety/fake-secrets.ts';
import { sandbox } from '../support/index.ts';
import { Agent, startEngine } from './agent.ts';

const STRICT = { TACK_HOOK_PROFILE: 'strict' };

async function resident(options = {}, agentOptions = {}) {
  const box = sandbox(options);
  await startEngine(box);
  return { box, agent: new Agent(box, agentOptions) };
}

describe('dev-server', () => {
  const scripts = { ui: 'vite', start: 'node src/server.js', build: 'vite build', 'dev:setup': 'node setup.js' };
  const files = { 'package.json': JSON.stringify({ scripts }) };

  test('refuses what would hang, a bounded number of times', async () => {
    const { agent } = await resident({ files });
    const hanging = `npm run dev; pnpm --filter web dev; npm start; npx vite --port 3000; cd api && npx tsc -w; jest --watchAll
      python3 manage.py runserver; uv run uvicorn app:app; python -m http.server 8000; bundle exec rails s; cargo watch -x test
      docker compose up --build; tail -f app.log; nohup next dev; ./gradlew bootRun; yarn ui; npm run ui | head`;
    for (const command of hanging.split(/[;\n]\s*/))
      expect(agent.shell(command).reason, command).toContain('background');
    expect([1, 2].map(() => agent.shell('npm run dev').decision)).toEqual(['deny', undefined]);
    expect(agent.shell('hugo server', { run_in_background: true }).stdout).toBe('');
  });

  test('passes what ends', () => {
    const box = sandbox({ files });
    const ending = `npm run dev > log 2>&1 &; timeout 20 npm run dev; tmux new -d "npm run dev"; npm run build; npm run dev:setup
      npm test -w packages/db; npm run build -w api
      npm install --save-dev vite; git commit -m "npm run dev"; docker compose up -d; docker compose -f a.yml up --wait; vite --help
      jest --watchAll=false; vitest run; tail -n 5 app.log; git checkout dev; grep -w serve src; echo next dev; uvicorn --version`;
    for (const command of ending.split(/[;\n]\s*/)) {
      expect(foregroundServer({ command, cwd: box.project }, box.host), command).toBeUndefined();
    }
  });
});

describe('at strict', () => {
  test('a commit is checked for its message and for what the same call stages', async () => {
    const { box, agent } = await resident({ files: { 'a.js': 'debugger;\n' } }, { env: STRICT });
    box.write({ 'a.js': 'debugger;\nexport {};\n', 'b.js': 'debugger;\n', 'c.txt': '<<<<<<< HEAD\n' });
    expect(agent.shell('git commit -am "Export nothing from a"').stdout).toBe('');
    const { reason } = agent.shell('git add -A && git commit -m wip');
    expect(reason.split('\n').slice(1)).toEqual([
      '- The subject "wip" does not say what changed.',
      '- b.js:1 (breakpoint): debugger;',
      '- c.txt:1: merge conflict marker',
    ]);
    box.git('add', 'b.js');
    const again = [1, 2, 3].map(() => agent.shell('git -C . commit -m "Add b"').decision);
    expect(again).toEqual(['deny', 'deny', undefined]);
    expect(new Agent(box).shell('git commit -m wip').stdout).toBe('');
  });

  test('a push gets a reminder, which in Gemini waits for the next event that can carry it', async () => {
    const { agent } = await resident({}, { env: STRICT, harness: 'gemini' });
    expect(agent.shell('git push origin main').stdout).toBe('');
    const after = () =>
      agent.after('run_shell_command', { command: 'git push origin main' }, { llmContent: 'Output: ' });
    expect(after().context).toMatch(/Review the diff.*\n- \w+ Work/);
    expect(after().stdout).toBe('');
  });
});

test('stray notes are pointed out, documents are not', async () => {
  const { agent } = await resident({ files: { 'TODO.md': '' } });
  expect(agent.write('IMPLEMENTATION_SUMMARY.md', 'x').before.context).toContain('working notes');
  for (const file of ['README.md', 'TODO.md', 'docs/notes.md', 'RELEASE_NOTES.md', 'template.md']) {
    expect(agent.write(file, 'x').before.stdout, file).toBe('');
  }
});

test('a loop is named once; progress is not a loop', async () => {
  const { box, agent } = await resident();
  const run = (who, stdout) => who.after('Bash', { command: 'npm test' }, { stdout }).context;
  expect([1, 2, 3, 4].map((i) => Boolean(run(agent, `1 failed in ${i}.2s`)))).toEqual([false, false, true, false]);

  const [working, stuck] = [new Agent(box), new Agent(box)];
  const warnings = [1, 2, 3, 4].map((i) => {
    for (const who of [working, stuck]) who.after('Edit', { file_path: 'a', old_string: 'a', new_string: `${i}` });
    return [run(working, 'all passed'), stuck.failed('Bash', { command: 'npm test' }, 'Exit code 1\nsame').context];
  });
  expect(warnings.map((pair) => pair.map(Boolean).join())).toEqual([...Array(3).fill('false,false'), 'false,true']);
});

test('context warnings come once for each step, from the transcript', async () => {
  const { box, agent } = await resident();
  const fields = { transcript_path: box.path('~/t.jsonl'), context_window: { context_window_size: 200_000 } };
  const warnings = [100, 140, 150, 180, 20, 140].map((thousands, i) => {
    const usage = { input_tokens: 1000, cache_read_input_tokens: thousands * 1000 - 1000 };
    fs.appendFileSync(fields.transcript_path, `${JSON.stringify({ message: { usage } })}\n{"type":"user"}\n`);
    return agent.after('Read', { file_path: `${i}` }, {}, fields).context?.split(' ')[0];
  });
  expect(warnings).toEqual([undefined, '30%', undefined, '10%', undefined, '30%']);
});

test('the status line shows usage, and its cost feeds the cost warning', async () => {
  const { box, agent } = await resident();
  const input = JSON.stringify({
    session_id: agent.session,
    cwd: box.project,
    model: { display_name: 'Opus' },
    cost: { total_cost_usd: 6.5 },
    context_window: { context_window_size: 200_000, used_percentage: 42 },
  });
  const { stdout } = box.run('/bin/sh', ['-c', statusLineCommand('linux')], { input });
  expect(stdout).toBe('Opus · main · context 42% · $6.50 · tack standard');
  expect([agent.stop().notice, agent.stop().notice]).toEqual([expect.stringContaining('$6.50'), undefined]);
  expect(agent.log().map(({ kind }) => kind)).toEqual(['stop', 'stop']);
});

test('compaction is suggested at a commit in a long conversation, to the user alone', async () => {
  const { agent } = await resident({}, { env: { COMPACT_THRESHOLD: '4' } });
  const commit = (i) => agent.after('Bash', { command: `git commit -m "Step ${i}"` }, { stdout: '' });
  expect(commit(1).stdout).toBe('');
  for (const i of [1, 2, 3]) expect(agent.after('Read', { file_path: `${i}` }).stdout).toBe('');
  expect(commit(2)).toMatchObject({ notice: expect.stringContaining('compact'), context: undefined });
  for (const i of [3, 4, 5, 6, 7, 8]) expect(commit(i).stdout).toBe('');
});

test('an MCP server that keeps failing is left alone for longer each time, but never for good', async () => {
  const { agent } = await resident();
  const fail = (i, error = 'MCP error -32000: Connection closed') => agent.failed('mcp__db__query', { i }, error);
  const call = (tool = 'mcp__db__query') => agent.before(tool, {});
  for (const i of [1, 2]) fail(i, 'syntax error in query');
  fail(3);
  expect(call().stdout).toBe('');
  expect(fail(4).context).toContain('30 s');
  expect(call('mcp__other__query').stdout).toBe('');
  expect([1, 2, 3, 4].map(() => call().decision)).toEqual(['deny', 'deny', 'deny', undefined]);
  fail(5);
  expect(Number(/(\d+) s/.exec(call().reason)[1])).toBeGreaterThan(30);
  agent.after('mcp__db__query', {}, [{ type: 'text', text: 'ok' }]);
  expect(call().stdout).toBe('');
});

test('governance records secrets, refusals and approvals, and the log holds no secret', async () => {
  const rules = ['ask', 'deny'].map(
    (action) => `{ name = "${action}", action = "${action}", command = "${action}", message = "No." }`,
  );
  const { box, agent } = await resident({ files: { 'tack.toml': `[hooks]\nrules = [${rules}]` } });
  const secret = fakeSecret('github', 1);
  agent.prompt(`Use ${secret}`);
  agent.shell('deny');
  agent.shell('ask');
  agent.after('Bash', { command: 'ask' }, { stdout: `${'x\n'.repeat(490)}${secret}\n${'y\n'.repeat(20_000)}` });
  const entries = agent.log().map(({ audit }) => audit.map(({ kind }) => kind));
  expect(entries).toEqual([['secret'], ['refusal'], ['approval'], ['secret', 'approval']]);
  box.tack(['engine', 'stop']);
  expect(box.run('grep', ['-rl', secret.slice(4, 16), box.data]).stdout).toBe('');
});

test('a desktop notice is shown when the agent finishes or waits', async () => {
  const { box, agent } = await resident();
  const script = '#!/bin/sh\nprintf "%s|" "$@" >> "$HOME/shown"\n';
  fs.writeFileSync(path.join(box.bin, 'notify-send'), script, { mode: 0o755 });
  fs.writeFileSync(path.join(box.bin, 'osascript'), script, { mode: 0o755 });
  agent.stop(false, { last_assistant_message: '-Done $(with) it\nDetails.' });
  agent.send(agent.payload('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'ls' } }));
  await vi.waitFor(() => {
    expect(box.read('~/shown')).toContain('--|claude finished in app|-Done $(with) it|');
    expect(box.read('~/shown')).toContain('claude is waiting in app|Permission needed for Bash|');
  }, 60_000);
});
