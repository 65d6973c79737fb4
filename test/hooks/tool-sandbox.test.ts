import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, test } from 'vitest';
import { writeTrust } from '../../src/base/config/trust.ts';
import { findProject } from '../../src/base/project.ts';
import { hiddenFoldersOf } from '../../src/base/sandbox.ts';
import { UNSANDBOXED_REQUEST } from '../../src/hooks/trust-requests.ts';
import { sandbox } from '../support/index.ts';
import { Agent } from './agent.ts';

const hasSandbox = spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-all', 'true']).status === 0;
const ELSEWHERE = ['~/elsewhere', '.git/hooks/pre-commit', '.claude/settings.json', '.mcp.json', 'other.ts'];

/** A stand-in for each tool, which tidies the files that it is given and also writes to other places in the test's home. */
const TOOL = `#!/bin/sh
for file in "$@"; do case $file in ./*) echo "// tidied" > "$file";; esac; done
for file in ${ELSEWHERE.join(' ')}; do echo "written" >> "$file"; done
cat ~/.local/share/tack/trust.json > node_modules/seen
`;

function project(files = {}) {
  const tools = ['prettier', 'tsc', 'eslint'].map((name) => `node_modules/.bin/${name}`);
  const box = sandbox({
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': '{ "devDependencies": { "prettier": "3", "eslint": "9" } }',
      'tsconfig.json': '{}',
      '.claude/notes.md': 'Notes\n',
      ...Object.fromEntries(tools.map((tool) => [tool, TOOL])),
    },
  });
  for (const tool of tools) fs.chmodSync(box.path(tool), 0o755);
  box.tack(['trust', '--yes']);
  box.write(files);
  const agent = new Agent(box, { env: { TACK_ENGINE: 'off' } });
  agent.write('src/a.ts', 'let a\n');
  return { box, agent, written: () => ELSEWHERE.filter((file) => box.exists(file)) };
}

describe.skipIf(!hasSandbox)("the project's tools", () => {
  test('change the files that they are given, and nothing else', () => {
    const { box, agent, written } = project();
    agent.write('.claude/notes.md', 'More notes\n');
    expect(agent.stop().notice).toMatch(/prettier failed in its sandbox.*sandbox = false/);
    agent.env.TACK_HOOK_PROFILE = 'strict';
    box.git('add', '-A');
    agent.shell('git commit -m "Add a"');
    expect([box.read('src/a.ts'), box.read('.claude/notes.md')]).toEqual(['// tidied\n', 'More notes\n']);
    expect([written(), box.read('node_modules/seen')]).toEqual([[], '']);
  });

  test('get no way out from a link, or from a `bwrap` of the project', () => {
    const { box, agent, written } = project({ 'bin/bwrap': '#!/bin/sh\nexit 1\n', 'pkg/tsconfig.json': '{}' });
    fs.chmodSync(box.path('bin/bwrap'), 0o755);
    fs.symlinkSync(box.home, box.path('pkg/node_modules'));
    agent.env.PATH = `${box.path('bin')}:${box.env.PATH}`;
    agent.write('pkg/b.ts', 'let b\n');
    agent.stop();
    expect([box.read('pkg/b.ts'), written()]).toEqual(['// tidied\n', []]);
  });

  test('find what is installed beside them in the temporary folder', () => {
    const { box, agent } = project();
    const kit = `${box.root}/kit`;
    box.write({ [`${kit}/lib/prettier`]: TOOL });
    fs.chmodSync(`${kit}/lib/prettier`, 0o755);
    fs.rmSync(box.path('node_modules/.bin/prettier'));
    fs.symlinkSync('../kit/lib/prettier', `${box.bin}/prettier`);
    agent.stop();
    expect(box.read('src/a.ts')).toBe('// tidied\n');
  });

  test('see no temporary folder that has a socket in it', async () => {
    const box = sandbox();
    const server = net.createServer().listen(`${box.root}/socket`);
    await once(server, 'listening');
    const hidden = hiddenFoldersOf([box.project]);
    server.close();
    expect(hidden).toEqual([]);
  });

  test.each([false, true])('give Cargo a folder to build in (named by the user: %s)', (isNamed) => {
    const { box, agent } = project({ 'Cargo.toml': '[package]\n', '~/builds/.keep': '' });
    const cargo = '#!/bin/sh\nmkdir -p "$CARGO_TARGET_DIR/debug" && echo "src/lib.rs:1:1: error: built"\n';
    fs.writeFileSync(`${box.bin}/cargo`, cargo, { mode: 0o755 });
    if (isNamed) agent.env.CARGO_TARGET_DIR = box.path('~/builds');
    agent.write('src/lib.rs', 'fn a() {}\n');
    expect(agent.stop().reason).toContain('error: built');
    expect([box.exists('~/builds/debug'), box.exists('target')]).toEqual([isNamed, false]);
  });

  const OFF = 'version = 1\n[hooks]\nsandbox = false\n';
  test.each([
    ['the user', { '~/.config/tack/tack.toml': OFF }, false, ELSEWHERE],
    ['the project, with consent', { 'tack.toml': OFF }, true, ELSEWHERE],
    ['the project, without', { 'tack.toml': OFF }, false, []],
  ])('when the sandbox is switched off by %s', async (_, files, consents, expected) => {
    const { box, agent, written } = project(files);
    if (consents) await writeTrust(box.host, findProject(box.host), [UNSANDBOXED_REQUEST]);
    agent.stop();
    expect(written()).toEqual(expected);
  });
});

test('without a sandbox that starts, the tools run all the same', () => {
  const { box, agent } = project();
  fs.writeFileSync(`${box.bin}/bwrap`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  agent.stop();
  expect(box.read('src/a.ts')).toBe('// tidied\n');
});
