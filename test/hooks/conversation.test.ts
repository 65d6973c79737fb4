import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { fakeSecret, SECRET_KINDS } from '../safety/fake-secrets.ts';
import { sandbox } from '../support/index.ts';
import { startEngine } from './agent.ts';
import { converse } from './converse.ts';
import * as monorepo from './monorepo-work.ts';
import * as service from './ordinary-work.ts';

async function setUp(project = 'app', files = service.PROJECT) {
  const box = sandbox({ project, files });
  await box.tackAsHuman(['setup', '--yes', '--target', 'claude'], []);
  box.commit();
  await startEngine(box);
  return box;
}

test.each([
  ['a service in the temporary folder', 'claude', service, '../tmp/my app'],
  ['a monorepo', 'codex', monorepo, 'app'],
])(
  'ordinary work on %s in %s meets no refusal and few words',
  { timeout: 300_000 },
  async (_, harness, work, project) => {
    const { replies, calls } = converse(await setUp(project, work.PROJECT), work.TURNS, harness);
    const said = replies.flatMap(({ reason, context, notice }) => [reason, context, notice].filter(Boolean));
    const held = replies.filter(({ decision, stderr, code }) => decision || stderr || code);
    expect(held.map(({ at }) => at)).toEqual([]);
    expect(calls).toBeGreaterThanOrEqual(200);
    expect(countTokens(said.join('\n'))).toBeLessThan(1000);
  },
);

test('a secret in a prompt, a command or its output is stored nowhere', { timeout: 300_000 }, async () => {
  const box = await setUp();
  const issued = SECRET_KINDS.filter((kind) => !/generic|aws-secret/.test(kind)).map((kind) => fakeSecret(kind));
  const key = (seed) => fakeSecret('generic', seed);
  const passed = [
    `curl -H "Authorization: Bearer ${key(1)}" localhost`,
    `curl -u admin:${key(2)} localhost`,
    `mysql -uroot -p${key(3)} shop`,
    `PGPASSWORD=${key(4)} psql -h db`,
    `psql postgres://app:${key(5)}@db.internal/shop`,
    `docker login -u me -p ${key(6)}`,
    `sshpass -p '${key(7)}' ssh box`,
    `redis-cli -a ${key(8)} ping`,
    `curl "localhost/v1?key=${key(9)}&x=1"`,
    `export STRIPE_KEY=${key(10)}`,
    `npm config set //registry.example.com/:_authToken ${key(11)}`,
    `curl -H "Cookie: session=${key(12)}" localhost`,
    `gh secret set DEPLOY --body ${key(13)}`,
    `aws configure set aws_secret_access_key ${key(14)}`,
    `DB_PASS=${key(15)} node app.js`,
    `git clone https://${key(16)}@git.example.com/a.git`,
  ];
  const turns = Object.fromEntries(
    issued.map((secret, i) => [
      `No, always use ${secret} instead. The password is ${key(20)} and my API key is ${key(21)}.`,
      [
        { pretend: `deploy '${secret}'`, output: `bad key ${secret}`, failed: true },
        { pretend: `deploy '${secret}' --retry`, output: `using ${secret}` },
        { pretend: `TOKEN='${secret}' npm run dev` },
        { pretend: `git commit -m '${secret}'` },
        { grep: secret.split('\n')[0] },
        { edit: 'src/money.ts', from: i ? `fmt${i - 1}(` : 'fmt(', to: `fmt${i}(` },
      ],
    ]),
  );
  turns['Log in.'] = passed.map((command) => ({ pretend: command, output: `+ ${command}` }));
  const { agent } = converse(box, turns);
  expect(agent.log().length).toBeGreaterThan(100);
  const wanted = [
    ...issued.map((secret) => secret.split('\n')[1] ?? secret),
    ...Array.from({ length: 22 }, (_, i) => key(i)),
  ];
  const leaks = () =>
    fs.readdirSync(box.data, { recursive: true, withFileTypes: true }).flatMap((entry) => {
      const file = path.join(entry.parentPath, entry.name);
      const text = entry.isFile() && fs.existsSync(file) ? fs.readFileSync(file, 'latin1') : '';
      const found = wanted.filter((secret) => text.includes(secret.slice(-16)));
      return found.map(
        (secret) => `${path.relative(box.data, file)}: ${passed.find((line) => line.includes(secret)) ?? secret}`,
      );
    });
  expect(leaks()).toEqual([]);
  box.tack(['engine', 'stop']);
  expect(leaks()).toEqual([]);
});
