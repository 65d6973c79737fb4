import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, startEngine } from '../hooks/agent.ts';
import { fakeSecret, withFakeSecrets } from '../safety/fake-secrets.ts';
import { REPO, sandbox } from '../support/index.ts';

const KEY = fakeSecret('generic');

function project(files = {}) {
  const box = sandbox({ files: { '.gitignore': '.env*\n', 'compose.yml': 'POSTGRES_PASSWORD: shop2024x\n' } });
  box.write({ '.env': `PORT=3000\nDB_PASSWORD=shop2024x\nBILLING_KEY=${KEY}\n`, ...files });
  const agent = new Agent(box);
  const printed = (stdout: string, command = 'node show.js') => agent.after('Bash', { command }, { stdout });
  return { box, agent, printed };
}

test("a credential of the user's is hidden and named, and nothing else changes", () => {
  const { box, printed } = project();
  const other = fakeSecret('jwt');
  expect(printed(`3000 shop2024x $& ${KEY}\n${other} ${KEY}`).output).toBe(
    `3000 shop2024x $& [hidden by tackroom: BILLING_KEY in .env]\n${other} [hidden by tackroom: BILLING_KEY in .env]`,
  );
  expect(printed(`shop2024x ${other}`).stdout).toBe('');
  expect(printed(KEY, `echo ${KEY}`).stdout).toBe('');
  expect(JSON.stringify(box.json(['log']))).not.toContain(KEY);
});

test.each([
  ['.env', '\ufeffSMTP_PASS="winter 2019!"\r\n', 'winter 2019!'],
  ['app 一/.env.local', 'export URL=postgres://app:tulip8842@localhost/app # mine\n', 'tulip8842'],
  ['~/.netrc', 'machine a.example.com login dev password tulip8842\n', 'tulip8842'],
  ['~/.pgpass', 'db:5432:*:app:tulip8842\n', 'tulip8842'],
  ['~/.m2/settings.xml', '<server><password>tulip8842</password></server>', 'tulip8842'],
  ['~/.vault-token', `${fakeSecret('generic', 1)}\n`, fakeSecret('generic', 1)],
  ['config/master.key', '0f3a9c51d27be84406aa19fc73d5e2b8', '0f3a9c51d27be84406aa19fc73d5e2b8'],
])('finds the credential in %s (%#)', (file, text, value) => {
  const { output } = project({ [file]: text }).printed(`got '${value}'`);
  expect(output).toMatch(/^got '\[hidden by tackroom: [^\]]+\]'$/);
  expect(output).not.toContain(value);
});

test('what the user has let through, or made readable, is shown', () => {
  const { box, agent, printed } = project();
  expect(agent.shell('cat .env').decision).toBe('ask');
  expect(printed(KEY, 'cat .env').stdout).toBe('');
  for (const setting of ['readable = [".env"]', 'off = ["secrets.read"]']) {
    box.write({ '~/.config/tack/tack.toml': `[guards]\n${setting}\n` });
    expect(printed(`${setting} ${KEY}`).stdout).toBe('');
  }
});

test('where it cannot be hidden, both are told once', () => {
  const { agent } = project();
  const failed = () => agent.failed('Bash', { command: 'node show.js' }, `Exit code 1\n${KEY}`);
  const { context, notice, stdout } = failed();
  expect([context, notice]).toEqual(Array(2).fill(expect.stringContaining('BILLING_KEY in .env')));
  expect(stdout).not.toContain(KEY);
  expect(failed().notice).toBeUndefined();
});

test('the engine hides it in a long output', async () => {
  const { box, printed } = project();
  await startEngine(box);
  const lines = '行 with "quotes" and \\\n'.repeat(3000);
  expect(printed(lines + KEY).output).toBe(`${lines}[hidden by tackroom: BILLING_KEY in .env]`);
});

const SETS = `${REPO}/test/fixtures/guards/outputs`;

test.each(fs.readdirSync(SETS))('agrees with the labels of %s, but for the cases marked', async (name) => {
  const { files, env, cases } = JSON.parse(withFakeSecrets(fs.readFileSync(`${SETS}/${name}`, 'utf8')));
  const box = sandbox({ files });
  await startEngine(box);
  const agent = new Agent(box, { env });
  const wrong = cases.flatMap(({ command, output, hide, judgedOtherwise }) => {
    const shown = agent.after('Bash', { command }, { stdout: output }).output ?? output;
    const isRight = hide.length > 0 ? !hide.some((value) => shown.includes(value)) : shown === output;
    return isRight || judgedOtherwise ? [] : { command, shown, hide };
  });
  expect(wrong).toEqual([]);
});
