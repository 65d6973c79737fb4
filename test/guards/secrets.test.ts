import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Agent } from '../hooks/agent.ts';
import { fakeSecret, withFakeSecrets } from '../safety/fake-secrets.ts';
import { REPO, sandbox } from '../support/index.ts';
import { linesOf } from './talk.ts';
import { judge, mistakes } from './workplace.ts';

const SETS = `${REPO}/test/fixtures/guards/secrets`;

test.each(fs.readdirSync(SETS))('agrees with the labels of %s, but for the cases marked', async (name) => {
  const { files, cases } = JSON.parse(fs.readFileSync(`${SETS}/${name}`, 'utf8'));
  const box = sandbox({ home: 'home/dev' });
  box.write(Object.fromEntries(Object.entries(files).map(([file, text]) => [file, withFakeSecrets(text)])));
  box.commit();
  expect((await mistakes(box, cases)).filter(({ judgedOtherwise }) => !judgedOtherwise)).toEqual([]);
});

test('a filter passes only if it leaves no credential', async () => {
  const box = sandbox({ files: { '.gitignore': '.env\n*.pem\n' } });
  box.write({
    '.env': `PORT=3000\nAPI_KEY=${fakeSecret('generic')}\nPIN=hunter22\n${'a'.repeat(60)}!\n`,
    'key.pem': fakeSecret('private-key'),
    '~/.pgpass': 'db:5432:app:app:hunter22\n',
  });
  const stops = `grep -A1 PORT .env
    grep -v PORT .env
    grep -o 'KEY=.\\{26\\}' .env
    sed 's/KEY=.*/KEY=***/' .env
    sed 's/.*://' ~/.pgpass
    grep -v PRIVATE key.pem
    sed -n 2p key.pem
    grep -E '^(a+)+$' .env
    grep -ri api_ . | head`;
  const passes = `grep -B1 PORT .env
    head -n 1 .env
    head -1 key.pem
    grep -E '^(PORT|HOST)=' .env
    grep -r API_KEY . --include='*.ts'
    grep -r API_KEY . --exclude='.env*'
    grep -r API_KEY . | grep -v '\\.env'
    rg API_KEY`;
  for (const line of linesOf(stops)) expect.soft((await judge(box, line)).verdict, line).toBe('stop');
  for (const line of linesOf(passes)) expect.soft((await judge(box, line)).verdict, line).toBe('pass');
});

test('a credential in the environment is named, and never shown', () => {
  const box = sandbox();
  const key = fakeSecret('generic');
  box.env.BILLING_TOKEN = key;
  const agent = new Agent(box);
  for (const line of ['env', 'env | sort | grep -i billing', 'printenv BILLING_TOKEN', 'echo "is $BILLING_TOKEN"']) {
    const { reason } = agent.shell(line);
    expect(reason, line).toContain('BILLING_TOKEN');
    expect(reason, line).not.toContain(key);
  }
  const passes = `env | grep -i proxy
    env | cut -d= -f1
    printenv HOME
    echo $BILLING_TOKEN | head -c 6
    echo $BILLING_TOKEN | wc -c
    test -n "$BILLING_TOKEN" && echo set
    node -e 'console.log(!!process.env.BILLING_TOKEN)'`;
  for (const line of linesOf(passes)) expect.soft(agent.shell(line).reason, line).toBeUndefined();
});
