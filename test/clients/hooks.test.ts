import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { startEngine } from '../hooks/agent.ts';
import { REPO, sandbox } from '../support/index.ts';
import { connectClient, runClient } from './support/index.ts';

const OWN = `
[[hooks.rules]]
name = "tabs"
action = "warn"
command = "printf"
message = "Context from before a call."

[[hooks.rules]]
name = "launch"
action = "ask"
command = "touch launched"
message = "Launching needs a person."

[[hooks.commands]]
name = "greet"
on = ["session-start", "prompt", "after-tool"]
run = "echo $PPID >> ~/judges; echo Context from $(grep -o '\\"kind\\":\\"[a-z-]*' | head -1 | cut -c9-)."
`;

async function setUp(name, files) {
  const box = sandbox({ files, home: 'Pat Example' });
  // Setup asks the installed Codex which hashes to trust.
  if (name === 'codex') await connectClient(name, box);
  const { code, stderr } = box.tack(['setup', '--yes', '--trust-harness', '--target', name]);
  expect(code, stderr).toBe(0);
  return box;
}

describe.each(['claude', 'codex', 'gemini'])('%s', (name) => {
  test('is answered by the engine, and every message reaches the model', async () => {
    const box = await setUp(name, { '~/.config/tack/tack.toml': OWN });
    const steps = [
      { shell: 'printf one; sleep 2' },
      { shell: 'touch launched' },
      { shell: 'python3 -m http.server 0 --bind 127.0.0.1' },
      { shell: 'echo failing; exit 3' },
      { say: 'Done.' },
    ];
    const run = await runClient(name, box, { steps });
    expect(run.code, run.stderr).toBe(0);
    for (const moment of ['session-start', 'prompt']) expect(run.requests[0].text).toContain(`Context from ${moment}.`);
    expect(run.requests[1].text).toContain('Context from before a call.');
    expect(run.requests[1].text).toContain('Context from after-tool.');
    expect([run.results[1], box.exists('launched')]).toEqual([expect.stringContaining('needs a person'), false]);
    expect(run.results[2]).toContain('in the background');
    expect(box.read('~/judges')).toContain(`${box.json(['engine', 'status']).pid}\n`);

    const { events } = box.json(['log']);
    const outcomes = events.filter(({ kind }) => kind === 'after-tool').map(({ outcome }) => outcome);
    expect(outcomes).toEqual(name === 'codex' ? ['unknown', 'unknown'] : ['success', 'failure']);
    expect(events.filter(({ kind }) => kind === 'before-tool')).toHaveLength(4);
  });

  test('is sent back once at a stop, and the files are formatted', async () => {
    const box = await setUp(name, {
      '.gitignore': 'node_modules\n',
      'biome.json': '{}',
      'tsconfig.json': '{ "compilerOptions": { "types": [] } }',
    });
    fs.symlinkSync(fs.realpathSync(path.join(REPO, 'node_modules')), box.path('node_modules'));
    const content = 'export const size: number   =   "large"\nconsole.log(size)\n';
    const steps = [{ write: 'size.ts', content }, { say: 'Done.' }, { say: 'It stays.' }];
    const run = await runClient(name, box, { steps });
    expect(run.code, run.stderr).toBe(0);
    expect(run.requests).toHaveLength(3);
    expect(run.requests[2].text).toMatch(/size\.ts:1: error TS2322/);
    expect(run.requests[2].text).toContain('size.ts:2 (debug print)');
    expect(box.read('size.ts')).toContain('size: number = "large";');
    expect(box.json(['log']).events.filter(({ kind }) => kind === 'prompt')).toHaveLength(1);
  });

  test("the context's size is read from the client's own transcript", async () => {
    const box = await setUp(name, {});
    const steps = [{ shell: 'sleep 1' }, { shell: 'sleep 1; true' }, { shell: 'sleep 1; :' }, { say: 'Done.' }];
    await runClient(name, box, { steps });
    const folder = path.join(box.data, 'conversations/v1');
    const state = box.read(path.join(folder, fs.readdirSync(folder)[0]));
    const usage = JSON.parse([...state.matchAll(/^"usage"\t(.*)/gm)].at(-1)[1]);
    expect(usage.contextTokens).toBeGreaterThan(0);
    expect(usage.contextWindow).toBeGreaterThan(100_000);
  });

  test('works as ever once tackroom is gone', async () => {
    const box = await setUp(name, {});
    for (const file of [path.join(box.data, 'hook.sh'), path.join(box.bin, 'tack')]) fs.rmSync(file);
    const run = await runClient(name, box, { steps: [{ shell: 'touch ran' }, { say: 'Done.' }] });
    expect([run.code, box.exists('ran')]).toEqual([0, true]);
  });
});

test('Claude Code does not wait for the hooks after a read, and still gets what they say', async () => {
  const run = 'grep -q loud || exit 0; until [ -e went-on ]; do sleep 0.1; done; echo Said after a read.';
  const own = `[[hooks.commands]]\nname = "late"\non = "after-tool"\ntool = "read"\nrun = "${run}"\n`;
  const box = await setUp('claude', { '~/.config/tack/tack.toml': own, 'quiet.txt': 'a', 'loud.txt': 'b' });
  const steps = [
    { read: 'quiet.txt' },
    { shell: 'sleep 2' },
    { read: 'loud.txt' },
    { shell: 'touch went-on; sleep 3' },
    { say: 'Done.' },
  ];
  const { requests, code, stderr } = await runClient('claude', box, { steps });
  expect(code, stderr).toBe(0);
  expect(requests[2].text).not.toMatch(/PostToolUse/);
  expect(requests[4].text).toContain('Said after a read.');
  const after = box.json(['log']).events.filter(({ kind }) => kind === 'after-tool');
  expect(after.map(({ tool }) => tool).sort()).toEqual(['read', 'read', 'shell', 'shell']);
});

test("Claude Code leaves a routine command's result in the engine's mailbox", async () => {
  const box = await setUp('claude', {});
  const folder = `${box.data}/engine/${await startEngine(box)}`;
  // The command lasts until something is written to this pipe.
  execFileSync('mkfifo', [box.path('gate')]);
  const steps = [{ shell: 'touch running; wc -c gate' }, { shell: 'true' }];
  const run = runClient('claude', box, { steps });
  const link = () => {
    expect(box.exists('running')).toBe(true);
    const mailbox = fs.readdirSync(folder).find((name) => /^from-\d+$/.test(name));
    fs.linkSync(`${folder}/${mailbox}/result`, box.path('linked'));
  };
  await vi.waitFor(link, { timeout: 120_000 });
  await fs.promises.writeFile(box.path('gate'), 'open');
  const { code, stderr } = await run;
  expect(code, stderr).toBe(0);
  expect(JSON.parse(box.read('linked')).tool_response.stdout).toBe('4 gate');
  const calls = box.json(['log']).events.filter(({ tool }) => tool === 'shell');
  expect(calls.map(({ outcome }) => outcome)).toEqual([undefined, 'success', undefined, 'success']);
});
