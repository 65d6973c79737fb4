import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { isPluginHookFor } from '../../src/harness/native/plugin-hooks.ts';
import { fakeSecret } from '../../test/safety/fake-secrets.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { succeeded } from '../measure.ts';

export const FILES = {
  '.gitignore': '.env\n',
  '.env': Array.from({ length: 12 }, (_, i) => `SERVICE_${i}_KEY=${fakeSecret('generic', i)}\nPORT_${i}=80\n`).join(''),
  '~/.npmrc': `//registry.example.com/:_authToken=${fakeSecret('npm')}\n`,
  'package.json': '{"scripts":{"test":"node --test"}}\n',
  'src/sum.ts': `export function sum(a: number, b: number) {\n  const total = a + b;\n  return total;\n}\n${'// More.\n'.repeat(200)}`,
};

let made = 0;

/** Claude Code's tool name, input and response for each kind of call. No two are the same, as in real work. */
export const CALLS = {
  shell: () => [
    'Bash',
    { command: `git status --short && npm test -- part${++made}` },
    { stdout: 'ok 1 - sum\n'.repeat(40) },
  ],
  script: () => [
    'Bash',
    { command: `node scripts/report.js ${++made}` },
    { stdout: 'order 4f9c2a71 paid\n'.repeat(40) },
  ],
  edit: (file_path) => [
    'Edit',
    { file_path, old_string: 'a + b', new_string: `a + b + ${++made}` },
    { filePath: file_path },
  ],
  read: (file_path) => ['Read', { file_path, offset: ++made }, { file: { content: FILES['src/sum.ts'] } }],
};

/** The payloads before and after one call. */
export function payloads(box: Sandbox, kind: string, session = 'bench') {
  const [tool_name, tool_input, tool_response] = CALLS[kind](box.path('src/sum.ts'));
  const common = { session_id: session, cwd: box.project, tool_name, tool_input, tool_use_id: randomUUID() };
  return [
    { ...common, hook_event_name: 'PreToolUse' },
    { ...common, hook_event_name: 'PostToolUse', tool_response },
  ];
}

/** Settings that run one command before and after every call. */
export function both(command: string) {
  const groups = [{ hooks: [{ type: 'command', command }] }];
  return { PreToolUse: groups, PostToolUse: groups };
}

let spawner: ChildProcess | undefined;

/** Runs a call's hooks as Claude Code does, those that match an event all at once, and returns the time waited. */
export async function replay(
  box: Sandbox,
  hooks,
  kind: string,
  { shell = '/bin/sh', env = {}, withAsync = false } = {},
) {
  const steps = payloads(box, kind).map((payload) => ({
    input: JSON.stringify(payload),
    commands: (hooks[payload.hook_event_name] ?? [])
      .filter(({ matcher }) => isPluginHookFor({ event: payload.hook_event_name, matcher }, payload))
      .flatMap((group) => group.hooks)
      // Nobody waits for these.
      .filter((hook) => withAsync || !hook.async)
      .map(({ command }) => command),
  }));
  spawner ??= fork(path.join(import.meta.dirname, 'spawner.mjs'), { execArgv: [], env: {} });
  spawner.unref();
  spawner.send({ shell, steps, options: { cwd: box.project, env: { ...box.env, ...env } } });
  const [{ ms, codes }] = await once(spawner, 'message');
  if (codes.some(Boolean)) throw new Error(`A hook for a ${kind} call failed: exit codes ${codes}.`);
  return ms;
}

/** Ends the turn and starts the next, as Claude Code would. */
export function nextTurn(box: Sandbox, hooks) {
  for (const hook_event_name of ['Stop', 'UserPromptSubmit']) {
    const input = JSON.stringify({ session_id: 'bench', cwd: box.project, hook_event_name, prompt: 'Go on.' });
    succeeded(box.run('/bin/sh', ['-c', hooks[hook_event_name][0].hooks[0].command], { input }));
  }
}

export function stopReplaying() {
  spawner?.disconnect();
  spawner = undefined;
}

/** A project after `tack setup`, with its engine running. */
export async function installed(boxes: Sandbox[]) {
  const box = new Sandbox({ files: { ...FILES, 'empty.js': '' } });
  boxes.push(box);
  succeeded(box.tack(['setup', '--yes', '--target', 'claude']));
  const { hooks } = JSON.parse(box.read('.claude/settings.json'));
  while (!box.json(['engine', 'status']).running) await replay(box, hooks, 'read');
  for (let i = 0; i < 20; i++) for (const kind of Object.keys(CALLS)) await replay(box, hooks, kind);
  return { box, hooks };
}
