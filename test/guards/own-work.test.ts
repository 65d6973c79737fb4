import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Agent, startEngine } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';
import { judge } from './workplace.ts';

const hasUnzip = spawnSync('unzip', ['-v']).status === 0;
const verdict = async (box, line) => (await judge(box, line)).verdict;

test("an agent may take back this turn's experiment, and the user may take that back", async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n', 'b.ts': 'b\n', 'c.ts': 'c\n' } });
  await startEngine(box);
  const agent = new Agent(box);
  box.write({ 'b.ts': "the user's\n" });
  agent.prompt('First');
  agent.write('c.ts', 'delivered\n');
  agent.stop();
  agent.prompt('Try something');
  for (const file of ['a.ts', 'b.ts', 'c.ts']) agent.write(file, 'tried\n');
  for (const line of ['git restore b.ts', 'git restore c.ts', 'git restore .', 'git reset --hard'])
    expect(agent.shell(line).decision, line).toBe('ask');

  const call = agent.toolPayload('PreToolUse', 'Bash', { command: 'git restore a.ts' });
  expect(agent.send(call).decision).toBeUndefined();
  box.git('restore', 'a.ts');
  const { notice } = agent.send({ ...call, hook_event_name: 'PostToolUse', tool_response: {} });
  box.tack(['undo', /undo (\d+)/.exec(notice)[1], '--yes']);
  expect(box.read('a.ts')).toBe('tried\n');
});

test('a stash may be dropped while all of it is in the working tree', async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n' } });
  box.write({ 'a.ts': 'changed\n', 'new.ts': 'new\n' });
  box.git('stash', '-u');
  expect(await verdict(box, 'git stash drop')).toBe('stop');
  box.git('stash', 'apply');
  expect(await verdict(box, 'git stash drop')).toBe('pass');
  box.write({ 'new.ts': 'other\n' });
  expect(await verdict(box, 'git stash drop')).toBe('stop');
});

test('a stash may not be dropped while it alone holds what was staged', async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n' } });
  for (const [text, expected] of [
    ['a\nstaged\nmore\n', 'pass'],
    ['a\nother\n', 'stop'],
  ]) {
    box.write({ 'a.ts': 'a\nstaged\n' });
    box.git('add', 'a.ts');
    box.write({ 'a.ts': text });
    box.git('stash');
    box.git('stash', 'apply');
    expect(await verdict(box, 'git stash drop'), text).toBe(expected);
  }
});

test.skipIf(!hasUnzip)('unzip stops only where it is told to overwrite unsaved work', async () => {
  const box = sandbox({ files: { 'src/a.ts': 'a\n', 'docs/a.md': 'a\n' } });
  box.git('archive', '-o', '../all.zip', 'HEAD');
  box.write({ 'src/a.ts': 'mine\n' });
  const stops = [
    '-o ../all.zip',
    '-qo ../all.zip -d .',
    "-o ../all.zip 'src/*'",
    '-oj ../all.zip -d src',
    '-o ../all.zip -x docs/a.md',
  ];
  const passes = [
    '../all.zip',
    '-n ../all.zip',
    '-l ../all.zip',
    '-o ../all.zip -d docs',
    '-o ../all.zip docs/a.md',
    "-o ../all.zip -x 'src/*'",
  ];
  for (const args of stops) expect.soft(await verdict(box, `unzip ${args}`), args).toBe('stop');
  for (const args of passes) expect.soft(await verdict(box, `unzip ${args}`), args).toBe('pass');
});

test('a stash may be dropped once its conflicts are resolved, unless that is thrown away', async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n', 'b.ts': '1\n2\n3\n4\n5\n' } });
  box.write({ 'a.ts': 'stashed\n', 'b.ts': 'one\n2\n3\n4\n5\n' });
  box.git('stash');
  box.write({ 'a.ts': 'committed\n', 'b.ts': '1\n2\n3\n4\nfive\n' });
  box.commit();
  box.run('git', ['stash', 'pop']);
  expect(await verdict(box, 'git stash drop')).toBe('stop');
  box.write({ 'a.ts': 'both\n' });
  box.git('add', 'a.ts');
  expect(await verdict(box, 'git stash drop')).toBe('pass');
  box.git('reset', '--hard');
  expect(await verdict(box, 'git stash drop')).toBe('stop');
});

test('a branch may be deleted once it is squashed or picked, and not before', async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n' } });
  for (const name of ['squashed', 'picked']) {
    box.git('switch', '-qc', name, 'main');
    box.write({ [`${name}.ts`]: 'x\n' });
    box.commit(`Add ${name}`);
  }
  box.git('switch', '-q', 'main');
  const verdicts = async () => [
    await verdict(box, 'git branch -D squashed'),
    await verdict(box, 'git branch -D picked'),
  ];
  expect(await verdicts()).toEqual(['stop', 'stop']);
  box.git('merge', '--squash', 'squashed');
  box.commit('Squash');
  expect(await verdicts()).toEqual(['pass', 'stop']);
  box.git('cherry-pick', 'picked');
  box.write({ 'picked.ts': 'later\n' });
  box.commit();
  expect(await verdicts()).toEqual(['pass', 'pass']);
});

test('a branch that was squashed on the server may be deleted, unless it has gone on since', async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n', 'old.ts': 'old\n' } });
  box.git('switch', '-qc', 'fix');
  box.write({ 'a.ts': 'b\n' });
  box.commit('One');
  box.git('rm', '-q', 'old.ts');
  box.commit('Two');
  box.git('switch', '-qc', 'server', 'main');
  box.git('merge', '--squash', 'fix');
  box.commit('Squash');
  box.write({ 'a.ts': 'later\n' });
  box.commit('Later');
  box.git('switch', '-q', 'main');
  expect(await verdict(box, 'git branch -D fix')).toBe('pass');
  box.git('switch', '-q', 'fix');
  box.write({ 'a.ts': 'only here\n' });
  box.commit('Three');
  box.git('switch', '-q', 'main');
  expect(await verdict(box, 'git branch -D fix')).toBe('stop');
});

test('a branch that was amended after its push is not carried over by what was pushed', async () => {
  const box = sandbox({ files: { 'a.ts': 'a\n' } });
  box.git('switch', '-qc', 'topic');
  box.write({ 'b.ts': 'draft\n' });
  box.commit('Add b');
  box.git('update-ref', 'refs/remotes/origin/topic', 'HEAD');
  box.write({ 'b.ts': 'finished\n' });
  box.run('sh', ['-c', 'GIT_COMMITTER_DATE="2090-01-01T00:00:00Z" git commit -qa --amend --no-edit']);
  box.git('switch', '-q', 'main');
  expect(await verdict(box, 'git branch -D topic')).toBe('stop');
});

test('archives, generators and manifest commands stop only over unsaved work that they would replace', async () => {
  const box = sandbox({
    files: {
      'src/ui/date-picker.tsx': 'a\n',
      'src/ui/card.tsx': 'a\n',
      'docs/a.md': 'a\n',
      'package.json': '{}',
      'prisma/schema.prisma': 'a\n',
    },
  });
  box.run('sh', [
    '-c',
    'tar czf ../all.tgz src docs && tar cf ../docs.tar docs && git archive --prefix=v1/ -o ../v1.tar HEAD',
  ]);
  box.write({ 'src/ui/date-picker.tsx': 'mine\n', 'package.json': '{"scripts":{"a":"b"},"private":true}' });
  box.run('sh', ['-c', 'mkdir again && tar xf ../docs.tar -C again']);
  const stops = `tar xzf ../all.tgz; tar -x -f ../all.tgz -C .; tar xz < ../all.tgz; tar xf ../v1.tar --strip-components=1
    curl -L example.com/a.tgz | tar xz --strip-components 1; git archive main | tar -x
    npx shadcn@latest add date-picker -o; npm create vite@latest . -- --overwrite; cookiecutter -f gh:acme/template
    npm pkg delete scripts`;
  const passes = `tar xf ../docs.tar; tar xzf ../all.tgz docs; tar xzkf ../all.tgz; tar tzf ../all.tgz; tar xf ../v1.tar
    tar xzf ../all.tgz -C docs; curl -L example.com/a.tgz | tar xz; git stash -u && tar xzf ../all.tgz
    npx shadcn add card --overwrite; npx shadcn add date-picker; npm create vite@latest demo -- --overwrite
    npm install --force; npm init -f; npx prisma db pull; npm pkg delete scripts.a; npm pkg delete private
    tar xf ../docs.tar -C again; npx create-release --force`;
  for (const [lines, expected] of [
    [stops, 'stop'],
    [passes, 'pass'],
  ]) {
    for (const line of lines.split(/[;\n]\s*/)) expect.soft(await verdict(box, line), line).toBe(expected);
  }
});

test('a copy of a secret file is as secret, in the same line or later', async () => {
  const box = sandbox({ files: { '.gitignore': '.env\n', '.env.example': 'DB_PASSWORD=\nPORT=1\n' } });
  box.write({ '.env': 'DB_PASSWORD=hunter2\n' });
  const stops = [
    'cp .env x && cat x',
    'mv .env a; cp a b; head b',
    'cat .env | sort > x; cat x',
    'ln -s .env x; cat x',
  ];
  const passes = [
    'cp .env .env.bak',
    'cut -d= -f1 .env > x; cat x',
    'cp .env.example x; cat x',
    'node a.js < .env > x; cat x',
  ];
  for (const line of stops) expect.soft(await verdict(box, line), line).toBe('stop');
  for (const line of passes) expect.soft(await verdict(box, line), line).toBe('pass');

  const agent = new Agent(box);
  agent.shell('cp .env notes.txt');
  box.write({ 'notes.txt': box.read('.env') });
  const read = (file) => agent.before('Read', { file_path: box.path(file) });
  expect(read('notes.txt').reason).toContain('notes.txt, a copy of .env');
  box.write({ 'notes.txt': 'Other things\n', '.env': 'DB_PASSWORD=\nPORT=1\nDEBUG=true\n' });
  expect([read('notes.txt').decision, read('.env').decision]).toEqual([undefined, undefined]);
});
