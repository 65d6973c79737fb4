import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const EVERYDAY = [
  'memory save --title Retries --body Twice.',
  'memory search retries',
  'memory list',
  'explain ls',
  'diff --list',
  'show postgres',
  'flow status',
  'task list',
  'cron list',
  'undo --dry-run',
  ...'hooks log diff list-installed sessions instincts runs cost'.split(' '),
];

/** Sends the built command everyday hook events and commands in a throwaway home, so that it records the bytecode they need. */
export function recordBytecode(cli: string) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'tack-build-'));
  const cwd = path.join(home, 'app');
  const files = {
    'tack.toml': 'version = 1\n[install]\ntargets = ["a"]\n',
    'package.json': '{"scripts":{"test":"node --test"}}',
    'a.ts': 'export const a = 1;\n// More.\nexport function b(c: number) {\n  return c;\n}\n',
    '.env': 'API_KEY=a1b2c3d4e5f6g7h8i9\n',
    '.git/HEAD': 'ref: refs/heads/main\n',
  };
  fs.mkdirSync(path.join(cwd, '.git'), { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  // Only judged, never run.
  const command = 'cd . && git status --short && npm test -- "$HOME" 2>&1 | grep -n \'a\' > out.txt; cat a.ts';
  const events = [
    ['PreToolUse', 'Bash', { command }],
    ['PostToolUse', 'Bash', { command }],
    ['PreToolUse', 'Edit', { file_path: 'a.ts', old_string: '1', new_string: '2' }],
    ['PostToolUse', 'Edit', { file_path: 'a.ts', old_string: '1', new_string: '2' }],
    ['PreToolUse', 'Read', { file_path: 'a.ts' }],
  ];
  const env = { HOME: home, USERPROFILE: home, TACK_RECORD_BYTECODE: '1' };
  const run = (args: string[], input = '') =>
    execFileSync(process.execPath, [path.resolve(cli), ...args], { cwd, env, input });
  try {
    for (const [hook_event_name, tool_name, tool_input] of events) {
      const call = { tool_name, tool_input, tool_use_id: tool_name, tool_response: { stdout: 'ok' } };
      const input = JSON.stringify({ session_id: 'a', cwd, hook_event_name, ...call });
      run(['hook', 'claude'], input);
    }
    fs.rmSync(path.join(cwd, '.git'), { recursive: true });
    run(['consult', 'slow React queries 查询很慢']);
    fs.rmSync(path.join(cwd, 'tack.toml'));
    run(['setup', '--yes', '--target', 'all']);
    fs.mkdirSync(path.join(cwd, 'kit'));
    fs.writeFileSync(path.join(cwd, 'kit/SKILL.md'), '---\nname: kit\ndescription: A skill.\n---\n\nText.\n');
    run(['add', './kit', '--yes']);
    run(['sync', '--check']);
    run(['explain', 'git push origin topic; rm -rf dist']);
    // A turn for `diff` and `undo` to show. It is not recorded, since every hook event would then load its code.
    const send = (hook_event_name: string) => {
      const input = JSON.stringify({ session_id: 'b', cwd, hook_event_name, prompt: 'Go on.' });
      spawnSync(process.execPath, [path.resolve(cli), 'hook', 'claude'], {
        cwd,
        env: { ...env, TACK_RECORD_BYTECODE: '' },
        input,
      });
    };
    send('UserPromptSubmit');
    fs.appendFileSync(path.join(cwd, 'a.ts'), '// Changed.\n');
    send('SessionEnd');
    // Some need git, which a machine that only builds may lack. Their failure costs nothing but speed.
    for (const line of EVERYDAY) spawnSync(process.execPath, [path.resolve(cli), ...line.split(' ')], { cwd, env });
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
