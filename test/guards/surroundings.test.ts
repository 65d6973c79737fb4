import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Agent } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';
import { judge } from './workplace.ts';

const verdict = async (box, line) => (await judge(box, line)).verdict;

test("a repository in a temporary folder is guarded, unless it is clean or the agent's own", async () => {
  const box = sandbox({ files: { 'a.txt': 'a\n' } });
  const clone = `${box.env.TMPDIR}/clone`;
  const agent = new Agent(box);
  agent.shell(`git clone . ${clone}`);
  box.git('clone', '-q', '.', clone);
  expect(await verdict(box, `rm -rf ${clone}`)).toBe('pass');
  box.write({ [`${clone}/a.txt`]: 'edited\n' });
  for (const line of [`rm -rf ${clone}`, `git -C ${clone} reset --hard`]) {
    expect(await verdict(box, line)).toBe('stop');
    expect(agent.shell(line).decision).toBeUndefined();
  }
});

test('a TMPDIR above the home folder does not make the home temporary', async () => {
  const box = sandbox({ files: { '~/Documents/a.txt': 'a\n' } });
  box.env.TMPDIR = box.root;
  expect(await verdict(box, 'rm -r ~/Documents')).toBe('stop');
  expect(await verdict(box, `rm -r ${box.root}/other`)).toBe('pass');
});

test("judging runs none of an untrusted repository's filter programs", async () => {
  const box = sandbox({ files: { '.gitattributes': '*.txt filter=mark\n', 'a.txt': 'a\n' } });
  box.git('config', 'filter.mark.clean', `touch ${box.root}/ran; cat`);
  box.git('config', 'filter.mark.required', 'true');
  box.write({ 'a.txt': 'b\n' });
  expect((await judge(box, 'git reset --hard')).findings[0].harm).toContain('a.txt');
  expect(await verdict(box, 'git commit -am x')).toBe('pass');
  expect(fs.existsSync(`${box.root}/ran`)).toBe(false);
});

test('ignored files are a loss only when they cannot be rebuilt', async () => {
  const box = sandbox({ project: '我的 app', files: { '.gitignore': 'lib\nvar\n.env\n' } });
  box.write({ 'lib/a.js': '', 'var/app/dev.sqlite': 'rows', '.env': 'A=1\n' });
  expect(await verdict(box, 'rm -rf lib && git clean -fdx lib\r\n')).toBe('pass');
  for (const line of ['rm -rf var', 'git clean -fdX', 'cp a .env', 'rm var/app/*'])
    expect(await verdict(box, line), line).toBe('stop');
});

test('a link is removed, not followed, unless a slash says so', async () => {
  const box = sandbox({ files: { '~/Documents/a.txt': 'a\n' } });
  fs.symlinkSync(box.path('~/Documents'), box.path('dist'));
  expect([await verdict(box, 'rm -rf dist'), await verdict(box, 'rm -rf dist/')]).toEqual(['pass', 'stop']);
});

test("judging runs no filter of an untrusted submodule and no git hook, yet sees the submodule's unsaved work", async () => {
  const box = sandbox({ files: { 'a.txt': 'a\n' } });
  const mark = `touch ${box.root}/ran`;
  const inner = (...args) => box.git('-C', 'libs/inner', ...args);
  box.write({ 'libs/inner/.gitattributes': '*.txt filter=mark\n', 'libs/inner/b.txt': 'a\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Inner']]) inner(...args);
  box.commit();
  inner('config', 'filter.mark.clean', `${mark}; cat`);
  box.write({ 'libs/inner/b.txt': 'b\n', '.git/hooks/post-index-change': `#!/bin/sh\n${mark}\n` });
  fs.chmodSync(box.path('.git/hooks/post-index-change'), 0o755);
  fs.utimesSync(box.path('a.txt'), 1, 1);
  expect([await verdict(box, 'rm -rf libs'), await verdict(box, 'git commit -am x')]).toEqual(['stop', 'pass']);
  expect(fs.existsSync(`${box.root}/ran`)).toBe(false);
});

test.each([
  ['[ -f .env ] || cp .env.example .env', 'pass'],
  ['test ! -e .env && cp .env.example .env', 'pass'],
  ['if [ ! -f .env ]; then echo A=1 > .env; fi', 'pass'],
  ['[ -f .env ] && cp .env.example .env', 'stop'],
  ['if [ ! -f .env ]; then echo new; else echo A=1 > .env; fi', 'stop'],
  ['[ -f other ] || cp .env.example .env', 'stop'],
  ["grep -o '^[A-Z_]*=' .env", 'pass'],
  ["grep -o '[^ ]*' .env", 'stop'],
  ['cp -r template/src .', 'stop'],
  ['rsync -a template/ ./', 'stop'],
  ['cp -rn template/src .', 'pass'],
  ['cp -r template/docs .', 'pass'],
  ["sed -i 's/es2020/es2022/' tsconfig.json", 'pass'],
  ["sed -i 's/es2020/es2022/; s/t..e/false/' tsconfig.json", 'stop'],
  ["sed -i -e 's/es2020/es2022/' -e '/strict/d' tsconfig.json", 'stop'],
])('what %s does depends on the files: %s', async (line, expected) => {
  const files = {
    '.env.example': 'A=\n',
    'template/src/deep/a.ts': 'a\n',
    'template/docs/a.md': 'a\n',
    'tsconfig.json': '{"compilerOptions":{"target":"es2020","strict":true}}',
  };
  const box = sandbox({ files });
  box.write({ '.env': 'API_KEY=hunter22\n', 'src/deep/a.ts': 'mine\n', 'docs/b.md': 'mine\n' });
  expect(await verdict(box, line)).toBe(expected);
});
