import { expect, test } from 'vitest';
import { findSecrets, redact } from '../../src/safety/secrets.ts';
import { redactForStorage, redactValues } from '../../src/safety/stored-text.ts';
import { fakeSecret, SECRET_KINDS } from './fake-secrets.ts';

const NAMES = { 'aws-secret': 'AWS_SECRET_ACCESS_KEY=', generic: '"apiKey": "' };

test.each(SECRET_KINDS)('finds, masks and redacts a key of kind %s', (kind) => {
  const key = fakeSecret(kind);
  const before = `first line\n${NAMES[kind] ?? 'use '}`;
  const [secret, ...others] = findSecrets(`${before}${key}\n`);
  expect(secret).toMatchObject({ kind, start: before.length, masked: `${key.slice(0, 4)}****` });
  expect(others).toEqual([]);
  expect(redact(`${before}${key}\n`)).toContain(`${before}[redacted ${kind}]`);
});

test('finds nearly every random value that is named as a secret', () => {
  const found = Array.from({ length: 500 }, (_, seed) => findSecrets(`token: ${fakeSecret('generic', seed)}`));
  expect(found.filter((secrets) => secrets.length === 1).length).toBeGreaterThan(485);
});

test.each([
  'GITHUB_TOKEN=${GITHUB_TOKEN}',
  '"apiKey": "{env:ANTHROPIC_API_KEY}"',
  'export ANTHROPIC_API_KEY=<your key>',
  `token: ghp_${'x'.repeat(36)}`,
  `id: AKIA${'IOSFODNN7EXAMPLE'}`,
  'bearer_token_env_var = "WIKI_TOKEN"',
  'task-breakdown-and-estimates-template.md at 3f9c2a71d04be8856c1f7a20e9b4d6c5a8137f02',
  'const token = await getAccessTokenSilently(options);',
  'secretKey: settings.stripeWebhookSigningSecret',
  'postgres://postgres:postgres@localhost:5432/app',
  'Authorization: Bearer $BILLING_TOKEN',
])('leaves %s alone', (text) => expect(findSecrets(text)).toEqual([]));

test('redaction also hides weak passwords', () => {
  expect(redact('PGPASSWORD=hunter2 psql postgres://app:letmein@db/shop --password swordfish')).toBe(
    'PGPASSWORD=[redacted generic] psql postgres://app:[redacted url-password]@db/shop --password [redacted generic]',
  );
});

test.each(['token=', '://a:', 'eyJ', 'sk-', '-----BEGIN PRIVATE KEY-----'])('gets through 2 MB of %s', (unit) => {
  expect(findSecrets(unit.repeat(2e6 / unit.length))).toEqual([]);
});

test.each([
  'mysql -uroot -phunter2 shop',
  'docker login -u me -p hunter2',
  'sshpass -p "hunter2" ssh box',
  'curl -u admin:hunter2 localhost',
  'DB_PASS=hunter2 node app.js',
  'The password is hunter2.',
])('what is stored hides the weak password in %s', (text) => {
  expect(redactForStorage(text)).not.toContain('hunter2');
});

test('what is stored hides nearly every key that nothing names', () => {
  const keys = Array.from({ length: 500 }, (_, seed) => fakeSecret('generic', seed));
  expect(keys.filter((key) => redactForStorage(`use ${key} now`).includes(key)).length).toBeLessThan(15);
});

test.each([
  'git show 3f9c2a71d04be6a1c2957b3e8f10d4c6a7b95e20 0b1e6c52-7a3d-4f19-9c84-2d5e7f6a1b30',
  'mkdir -p src/components/UserProfileCardV2 && docker run -p 80:80 app && mysql -P 3306 -p',
  'cat /var/folders/x7/Zk3j9Qw8Lm2Xv7Bn4Rt6Yp1s/T/out dist/index-Zk3j9Qw8Lm2Xv7Bn4R.js',
  'handleOAuth2CallbackForGitHubApp XMLHttpRequestEventTarget test_parse_ISO8601_UTC_dates',
  'The password is wrong. mysql -p"$DB_PASSWORD" && docker login -p $TOKEN',
])('what is stored keeps %s', (text) => {
  expect(redactForStorage(text)).toBe(text);
});

test('JSON data keeps its shape, and a value is judged with its key', () => {
  const [key, token, commit] = [fakeSecret('github'), fakeSecret('generic'), 'c0ffee12'.repeat(5)];
  expect(redactValues({ log: [`"${key}"`, 'mysql -phunter2'], auth: { token }, commit, n: 1, none: null })).toEqual({
    log: ['"[redacted github]"', 'mysql -p[redacted generic]'],
    auth: { token: '[redacted generic]' },
    ...{ commit, n: 1, none: null },
  });
});
