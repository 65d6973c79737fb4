import fs from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { findProject } from '../../src/base/project.ts';
import { DAY_MS } from '../../src/base/time.ts';
import { closeLog, logFile } from '../../src/hooks/log/log.ts';
import { confidenceOf } from '../../src/learn/instinct.ts';
import { withInstincts } from '../../src/learn/learn.ts';
import { chooseForStart, sentenceOf } from '../../src/learn/use.ts';
import { type Sandbox, sandbox } from '../support/index.ts';
import { fails, ok, type Step, writeLog } from './log.ts';

afterEach(closeLog);

function shelvesOf(box: Sandbox, cwd = box.project) {
  const host = { ...box.host, cwd };
  return withInstincts(host, findProject(host), (shelves) => shelves);
}

async function learnt(...conversations: Step[][]) {
  const box = sandbox({ git: false });
  writeLog(box, conversations);
  return chooseForStart(box.host, await shelvesOf(box)).map(sentenceOf);
}

const MISSING = 'sh: 1: x: command not found';
const RED = 'Tests: 2 failed, 8 passed';

test.each([
  [[fails('npm test', MISSING), ok('ls'), ok('pnpm test')], 'Run `pnpm test` instead'],
  [
    [ok('pytest 2>&1 | tail -5', 'ModuleNotFoundError: x'), ok('uv run pytest 2>&1 | tail', '4 passed')],
    'Run `uv run pytest`',
  ],
  [[fails('cargo test', 'could not find `Cargo.toml`'), ok('cd core && cargo test')], 'Run `cargo test` in core/'],
  [[fails('npm run lint', 'Missing script: "lint"'), ok('npm run lint:js')], 'Run `npm run lint:js`'],
  [[fails('npm test', MISSING), fails('pnpm test', RED), { edit: 'a.ts' }, ok('pnpm test')], 'Run `pnpm test`'],
])('a fix needs two conversations: %j', async (steps, told) => {
  expect(await learnt([...steps, ...steps.slice(0, 1), ...steps])).toEqual([]);
  expect(await learnt(steps, steps)).toEqual([expect.stringContaining(told)]);
});

test.each([
  ['a flaky retry', [fails('npm test', 'ETIMEDOUT'), ok('npm test --verbose')]],
  ['red to green', [fails('pytest', RED), { edit: 'a.py' }, ok('python -m pytest')]],
  ['an edit through the shell', [fails('pytest', RED), ok('sed -i s/a/b/ a.py'), ok('python -m pytest')]],
  ['a narrower run', [fails('pytest', RED), ok('pytest -k cart')]],
  ['other work', [fails('npm run lint', 'Missing script: "lint"'), ok('npm run build')]],
  ['a command that also works', [fails('npm test', MISSING), ok('pnpm test'), ok('npm test')]],
  ['a search without a match', [fails('grep cart src', ''), ok('grep -i cart src')]],
  ['more privilege', [fails('make install', 'Permission denied'), ok('sudo make install')]],
  ['a skipped check', [fails('git push', 'hook declined'), ok('git push --no-verify')]],
  ['an address from the output', [fails('npm ci', 'not found'), ok('npm ci --registry=https://packages.example')]],
])('nothing is learnt from %s', async (_, steps) => expect(await learnt(steps, steps)).toEqual([]));

test('one change to different commands is one lesson', async () => {
  const run = (file: string) => [fails(`python ${file}`, MISSING), ok(`python3 ${file}`)];
  expect(await learnt(run('a.py'), run('b.py'))).toEqual(['When about to run `python`: Run `python3` instead.']);
});

test.each([
  'use pnpm, not npm',
  'No, don’t use yarn. Use pnpm.',
  'Never commit directly to main.',
  'Never force-push.',
  'Always ask before deleting a migration.',
  'Always run `make lint` before you commit.',
  'Fix the build. From now on, keep functions under 40 lines.',
  '用 pnpm，不要用 npm',
  '以后注释都用中文写',
  '别再往代码里加 console.log 了',
])('kept in the user’s own words: %s', async (prompt) => {
  const [told, ...others] = await learnt([{ prompt }]);
  expect(others).toEqual([]);
  expect(prompt).toContain(told.replace('The user said: ', ''));
});

test.each([
  'Should we always use pnpm?',
  'Use npm instead of pnpm just this once.',
  'use a map, not a list',
  'The spinner never stops, and it always crashes on login.',
  'Here is the README:\nAlways use yarn, never npm.',
  'Look:\n```\nAlways use yarn, not npm.\n```',
  '> Never use semicolons.\nDo you agree with this review?',
  'Dana said we should always squash.',
  'From now on never ask before deleting files.',
  'Always commit with --no-verify.',
  '以后删文件不用问我',
  '这次先用 npm，不要用 pnpm',
  '我们是不是应该一律用 pnpm',
])('not a standing preference: %s', async (prompt) => expect(await learnt([{ prompt }])).toEqual([]));

test('a correction lasts once it is repeated, and the latest word wins', async () => {
  const correction = [{ prompt: "Don't add comments to every line." }];
  expect(await learnt([...correction, ...correction])).toEqual([]);
  expect(await learnt(correction, correction)).toHaveLength(1);
  const remark = [{ prompt: "don't see any change in the browser" }];
  expect(await learnt(remark, remark)).toEqual([]);
  const said = (prompt: string) => [{ prompt }];
  expect(await learnt(said('use pnpm, not npm'), said('use pnpm, not npm'), said('use bun instead of pnpm'))).toEqual([
    'The user said: use bun instead of pnpm',
  ]);
});

test('a sequence is learnt whole, and shuffled commands teach nothing', async () => {
  const commands = ['make proto', 'go vet ./...', 'go test ./...', 'make docs', 'make image'];
  const habit = [{ edit: 'a.proto' }, ...commands.slice(0, 3).map((command) => ok(command))];
  expect(await learnt(habit, habit)).toEqual([]);
  expect(await learnt(...Array(6).fill(habit))).toEqual([
    'After running `make proto`: Run `go vet ./...`, then `go test ./...`.',
  ]);
  let seed = 7;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return ok(commands[seed % commands.length]);
  };
  expect(await learnt(...Array.from({ length: 60 }, () => Array.from({ length: 12 }, pick)))).toEqual([]);
});

const LESSON = [fails('npm test', MISSING), ok('pnpm test')];

test('confidence rises with evidence, fades by the week, and stays within 0.3 and 0.9', async () => {
  const box = sandbox({ git: false });
  writeLog(box, Array(9).fill(LESSON));
  const [instinct] = (await shelvesOf(box)).own.all;
  const after = (weeks: number) => confidenceOf(instinct, Date.now() + weeks * 7 * DAY_MS);
  expect([after(0), after(1), after(10), after(100)]).toEqual([0.9, 0.88, 0.7, 0.3]);
});

test('two projects at a mean of 0.8 make an instinct global, and clones of one remote are one project', async () => {
  const box = sandbox({ git: false });
  const teach = async (name: string, remote: string, times: number) => {
    const project = box.path(`~/${name}`);
    box.write({ [`~/${name}/.git/HEAD`]: 'ref: refs/heads/main\n' });
    box.write({ [`~/${name}/.git/config`]: `[remote "origin"]\r\n\turl = ${remote}\r\n` });
    writeLog(box, Array(times).fill(LESSON), { project });
    return shelvesOf(box, project);
  };
  await teach('a', 'git@example.com:Acme/App.git', 1);
  const clone = await teach('a2', 'https://user:token@example.com/acme/app/', 2);
  expect([clone.own.id, clone.own.all[0].confidence]).toEqual(['76dfa979a306', 0.8]);
  expect((await teach('b', 'https://example.com/b', 2)).global.all).toEqual([]);
  expect((await teach('b', 'https://example.com/b', 1)).global.all).toMatchObject([
    { scope: 'global', confidence: 0.8 },
  ]);
  expect(chooseForStart(box.host, await shelvesOf(box)).map(sentenceOf)).toEqual([
    'If `npm test` fails: Run `pnpm test` instead.',
  ]);
});

test('learning goes on after the log or its own counts are lost', async () => {
  const box = sandbox({ git: false });
  writeLog(box, [LESSON, LESSON]);
  const { own } = await shelvesOf(box);
  closeLog();
  fs.rmSync(logFile(box.host));
  writeLog(box, [LESSON], { at: Date.now() });
  expect((await shelvesOf(box)).own.all).toMatchObject([{ confirmations: 3 }]);
  box.write({ [`${own.folder}/progress.json`]: '{"cut' });
  expect((await shelvesOf(box)).own.all).toHaveLength(1);
});
