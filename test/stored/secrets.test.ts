import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { firstQuery } from '../../src/overview/navigate.ts';
import { TABS } from '../../src/overview/view.ts';
import { Agent } from '../hooks/agent.ts';
import { startServer } from '../memory/mcp-client.ts';
import { ok } from '../packs/support.ts';
import { ended, mockService, post } from '../queue/support.ts';
import { runBox, task } from '../runs/support.ts';
import { fakeSecret } from '../safety/fake-secrets.ts';
import { type Sandbox, sandbox, TACK } from '../support/index.ts';
import { filesUnder, gitObjects } from './sample.ts';
import { PROJECT_FILES, tour } from './tour.ts';

/** A key of its own for each place, so that a leak names where it came from. */
class Keys {
  places = new Map<string, string>();

  /** A key that its format gives away. */
  key = (place: string) => this.#noted(place, fakeSecret('github', this.places.size));
  /** A password that only the command around it gives away. */
  password = (place: string) => this.#noted(place, fakeSecret('generic', this.places.size).toLowerCase().slice(0, 14));

  #noted(place: string, secret: string) {
    this.places.set(secret, place);
    return secret;
  }

  /** Any ten characters count, in any letter case: titles are cut short, and branch names are lower case. */
  foundIn(text: string) {
    const lower = text.toLowerCase();
    const leaks = (secret: string) => [...secret.slice(9)].some((_, i) => lower.includes(secret.slice(i, i + 10)));
    return [...this.places].filter(([secret]) => leaks(secret.toLowerCase())).map(([, place]) => place);
  }
}

function throughHooks(box: Sandbox, { key, password }: Keys) {
  const agent = new Agent(box);
  agent.start();
  agent.prompt(`No, always use ${key('correction')} for the API. The password is ${password('stated password')}`);
  for (const command of [
    `curl -H "Authorization: token ${key('command')}" https://example.com`,
    `mysql -uroot -p${password('command password')}`,
    `git commit --no-verify -m "Use ${key('commit message')}"`,
    `git push --force https://me:${password('refused address')}@example.com/a.git main`,
    `rm -rf ~/${key('refused path')} ~`,
    `echo ${key('shell edit')} > src/key.js`,
  ]) {
    agent.shell(command);
    agent.after('Bash', { command }, { stdout: `${'x '.repeat(490)}${key('output at a cut')} ${'y '.repeat(3000)}` });
  }
  for (const _ of [1, 2]) {
    const learner = new Agent(box);
    const token = key('learnt command');
    learner.failed('Bash', { command: `deploy ${token}` }, 'Exit code 127\ndeploy: command not found');
    learner.after('Bash', { command: `./bin/deploy ${token}` });
    learner.stop(true);
  }
  agent.before('Write', { file_path: box.path('README.md'), content: `Use ${key('refused edit')}\n` });
  agent.after('Read', { file_path: box.path('.env') }, { file: { content: key('file that was read') } });
  agent.after('Grep', { pattern: key('search pattern') }, { content: key('search result') });
  agent.after('WebFetch', { url: `https://example.com/?k=${key('address')}` }, { result: key('web page') });
  agent.failed('mcp__db__query', { sql: key('MCP input') }, `Not connected: ${key('MCP error')}`);
  agent.after('TodoWrite', { todos: [{ content: `Rotate ${key('to-do')}`, status: 'pending' }] });
  agent.after('TodoWrite', { todos: [{ content: `Try sshpass -p ${password('to-do password')}`, status: 'pending' }] });
  agent.send(agent.payload('Notification', { message: key('notification') }));
  agent.send(agent.payload('PreCompact', { trigger: 'manual', custom_instructions: key('compaction') }));
  agent.send(`{"prompt": "${key('broken payload')}`);
  agent.stop(true, { last_assistant_message: `I set ${key('last message')}` });
}

async function intoMemory(box: Sandbox, { key }: Keys) {
  for (const args of [
    ['memory', 'save', '--title', 'Key', '--body', key('memory')],
    ['memory', 'save', '--title', 'Key', '--body', 'Text', '--tag', key('memory tag')],
    ['instincts', 'add', '--trigger', 'when deploying', '--action', `Use ${key('instinct')}`],
    ['instincts', 'add', '--trigger', 'when releasing', '--action', 'Tag it.', '--evidence', key('instinct evidence')],
    ['flow', 'next', '--lesson', key('lesson')],
  ])
    box.tack(args);
  box.write({
    '~/users/notes.md': `# Deploying\n\nUse ${key('imported note')}\n`,
    '.tack/memory/notes/users-own.md': `# Staging\n\nUse ${key('memory written by hand')}\n`,
  });
  box.tack(['memory', 'import', '../users/notes.md', '--yes']);
  const server = await startServer(box);
  await server.save('Key', key('memory over MCP'));
  await server.titles(key('memory query'));
  await server.close();
}

async function throughRuns(box: Sandbox, { key, password }: Keys) {
  box.write({ '~/users/out': key('run output'), '~/users/task-out': key('task output') });
  const steps = [{ shell: 'cat ~/users/out' }, { shell: 'sh ~/users/login' }, { say: 'Done.' }];
  box.write({ '~/users/login': `echo mysql -p${password('run password')}` });
  const env = { DEPLOY_TOKEN: key('environment') };
  const { id } = box.json(['run', task(steps), '--wait'], { env });
  box.tack(['runs', 'resume', id, `Now use ${key('message to a run')}`, '--wait']);
  box.tack(['run', task([{ error: `401 for ${key('run error')}` }]), '--wait']);

  ok(box.tack(['daemon', 'resume']));
  box.tack(['task', 'add', `Use ${key('task prompt')}`, '--yes']);
  box.tack(['cron', 'add', '@daily', `Use ${key('schedule')}`, '--yes']);
  box.tack(['task', 'add', '--shell', 'cat ~/users/task-out', '--deliver', 'memory', '--wait', '--yes']);
  const page = await mockService(() => key('task input'));
  await ended(box, box.json(['task', 'add', 'Sum it up.', '--input', page.url, '--yes']).id);
  const { secret } = box.json(['route', 'secret', 'alert', '--yes']);
  const { url } = box.json(['route', 'listen', '--port', '0']);
  const body = JSON.stringify({ log: `Failed with ${key('webhook payload')}` });
  await ended(box, (await post(`${url}/routes/alert`, body, { authorization: `Bearer ${secret}` })).task);
}

function throughChecks(box: Sandbox, { key }: Keys) {
  box.write({
    '~/users/check': `echo ${key('verify output')}; exit 1`,
    '~/.config/tack/tack.toml': box.read('~/.config/tack/tack.toml').replace('node --test', 'sh ~/users/check'),
    '~/users/AGENTS.md': `Use ${key('scanned file')}\n`,
    '.mcp.json': JSON.stringify({ mcpServers: { db: { command: 'db', env: { TOKEN: key('server config') } } } }),
  });
  box.tack(['verify']);
  box.tack(['flow', 'approve']);
}

const REPORTS = `log --all --verbose -n 1000; allow; diff --list; sessions show; memory list; memory search staging; memory doctor
  instincts --all; instincts export --evidence; flow report; verify; runs; runs export; task list; task export; cost
  scan ../users --verbose; scan -f sarif; scan -f html; doctor; audit; budget --target claude; plan --diff --with mcp:context7`;

function reports(box: Sandbox) {
  const lines = REPORTS.split(/[;\n]/).map((line) => line.trim());
  for (const { id } of box.json(['runs']).runs) lines.push(`runs show ${id} --json`, `runs logs ${id} --verbose`);
  for (const { id } of box.json(['task', 'list']).tasks) lines.push(`task show ${id} --json`);
  const texts = lines.map((line) => [`tack ${line}`, box.tack(line.split(' '))]);
  for (const [line, { code, stderr }] of texts) expect(code, `${line}: ${stderr}`).not.toBe(2);

  return texts.map(([line, { stdout, stderr }]) => [line, stdout + stderr]);
}

/** Every tab, with each of its rows opened. */
async function dashboard(box: Sandbox) {
  const { child, output } = box.start(TACK, ['dashboard', '--web', '--no-open', '--json']);
  onTestFinished(() => void child.kill());
  const { url } = await vi.waitFor(() => JSON.parse(output.stdout), { timeout: 60_000 });
  const look = (query: object) =>
    post(new URL('view', url).href, JSON.stringify(query), { origin: new URL(url).origin });
  const views = [];
  for (const tab of TABS) {
    const query = firstQuery(tab, true);
    const first = await look(query);
    expect(first.code).toBe(200);
    views.push(first);
    for (const { id } of first.rows.slice(0, 25)) views.push(await look({ ...query, selected: id }));
  }
  return [['the dashboard', JSON.stringify(views)]];
}

/** The files that the test planted secrets in, and the private copies that a feature cannot work without. */
const EXPECTED = [
  /-> (?:users\/|eval\.toml|\.claude\/session-data\/|app\/\.mcp\.json)/,
  // Being in the project, it is in a run's worktree and commits too.
  /^memory written by hand -> (?:app\/\.git blob|.*\/users-own\.md)$/,
  /^(?:memory written by hand|server config) -> \.local\/share\/tack\/checkpoints\/\w+\/git blob$/,
  /^eval prompt -> \.local\/share\/tack\/evals\//,
  /^canvas comment -> \.local\/share\/tack\/canvas\//,
];

test('no secret is in anything that is kept or reported', { timeout: 900_000 }, async () => {
  const box = sandbox({ files: PROJECT_FILES });
  const keys = new Keys();
  await tour(box, (place) => ` ${keys.key(place)}`);
  for (const plant of [throughHooks, intoMemory, throughRuns, throughChecks]) await plant(box, keys);

  const texts = [
    ...reports(box),
    ...(await dashboard(box)),
    ...filesUnder(box.root).map((file) => [path.relative(box.home, file), file + fs.readFileSync(file, 'latin1')]),
    ...gitObjects(box, box.root).map(([kind, store, text]) => [`${path.relative(box.home, store)} ${kind}`, text]),
  ];
  const leaks = texts.flatMap(([where, text]) => keys.foundIn(text).map((place) => `${place} -> ${where}`));
  expect([...new Set(leaks)].filter((leak) => !EXPECTED.some((expected) => expected.test(leak)))).toEqual([]);
  expect(leaks).toContain('run output -> users/out');
  expect(fs.statSync(box.data).mode & 0o077).toBe(0);
});

test('a secret in any flag or name of a job or run is refused, and neither stored nor printed', () => {
  const box = runBox({ files: { 'list.md': '- [ ] Look\n' } });
  const [key, upper] = [fakeSecret('github'), fakeSecret('aws')];
  const command = `curl -H 'Authorization: Bearer ${key}' localhost`;
  for (const args of [
    ['task', 'add', 'Look', '--command', command],
    ['task', 'add', 'Look', '--input', `shell:${command}`],
    ['task', 'add', 'Look', '--key', key],
    ['task', 'add', 'Look', '--deliver', `file:${key}.md`],
    ['task', 'import', 'list.md', '--command', command],
    ['cron', 'add', '@daily', 'Look', '--input', `shell:${command}`],
    ['cron', 'add', '@daily', 'Look', '--name', upper],
    ['route', 'add', key, 'Look'],
    ['route', 'add', 'alert', 'Look', '--match', `sender=${key}`],
    ['run', 'Look', '--command', command],
    ['run', 'Look', '--harness', `claude:${key}`],
  ]) {
    const { code, stdout, stderr } = box.tack([...args, '--yes']);
    expect([code, stderr], args.join(' ')).toEqual([2, expect.stringContaining('holds a secret')]);
    for (const secret of [key, upper]) expect(stdout + stderr).not.toContain(secret);
  }
  expect([box.exists(`${box.data}/queue/queue.db`), box.exists(`${box.data}/runs/runs.db`)]).toEqual([false, false]);
  const hook = `http://127.0.0.1:9/${key}`;
  const added = box.tack(['cron', 'add', '@daily', 'Look', '--input', hook, '--deliver', hook, '--yes']);
  expect([added.code, added.stdout.includes(key)]).toEqual([0, false]);
});
