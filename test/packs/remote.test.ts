import { spawn } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { installed, ok, project, publish, skill, teammate, writePack } from './support.ts';

/** Serves the sandbox's repositories on loopback, to one user. */
async function serveGit(box) {
  const server = http.createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('ann:word')}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    const [PATH_INFO, QUERY_STRING] = request.url.split('?');
    const call = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const backend = spawn('git', ['http-backend'], {
      env: { ...box.env, ...call, GIT_PROJECT_ROOT: box.root, GIT_HTTP_EXPORT_ALL: '1' },
    });
    request.pipe(backend.stdin);
    const reply = await buffer(backend.stdout);
    const end = reply.indexOf('\r\n\r\n');
    response.setHeader('content-type', /Content-Type: (.*)/.exec(reply.toString('latin1', 0, end))[1]);
    response.end(reply.subarray(end + 4));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

test('fetches over HTTP with the credentials that git has for this folder', async () => {
  const box = project();
  publish(box, { 'one/SKILL.md': skill('one') });
  const address = await serveGit(box);
  const add = () =>
    box.start('tack', ['add', `http://${address}/kit/.git`, '--yes'], { env: { GIT_TERMINAL_PROMPT: '0' } }).done;
  expect((await add()).stderr).toMatch(/needs a login/);
  box.write({
    '~/.gitconfig': `[includeIf "gitdir:${box.project}/"]\npath = work.gitconfig\n`,
    '~/work.gitconfig': '[credential]\nhelper = store\n',
    '~/.git-credentials': `http://ann:word@${address}\n`,
  });
  ok(await add());
  expect(installed(box)).toEqual(['one']);
  expect(box.read('tack.toml') + box.read('tack.lock')).not.toContain('word@');
});

test("fetches over SSH by a host's alias, and gives ssh's own reason for a failure", () => {
  const box = project();
  publish(box, { 'one/SKILL.md': skill('one') }, 'kit.git');
  const ssh = (body) => {
    fs.writeFileSync(`${box.bin}/ssh`, `#!/bin/sh\necho 'Welcome to the server' >&2\n${body}\n`, { mode: 0o755 });
    return box.tack(['add', 'work:kit.git', '--yes']);
  };
  expect(ssh("echo 'Permission denied (publickey).' >&2; exit 255").stderr).toMatch(/kit.git: Permission denied/);
  ok(ssh(`cd '${box.root}' && exec git upload-pack kit.git`));
  expect(installed(box)).toEqual(['one']);
});

test("a marketplace's plugins from elsewhere become pinned packs of their own", () => {
  const box = project();
  const far = publish(box, { 'p/skills/one/SKILL.md': skill('one'), 'q/SKILL.md': skill('other') }, 'far');
  publish(box, { 'skills/two/SKILL.md': skill('two') }, 'hub/acme/two.git');
  box.write({ '~/.gitconfig': `[url "file://${box.root}/hub/"]\ninsteadOf = https://github.com/\n` });
  const plugins = [
    { name: 'Far', source: { source: 'git-subdir', url: far, path: './p', ref: 'main' } },
    { name: 'hub', source: { source: 'github', repo: 'acme/two' } },
    { name: 'gone', source: { source: 'url', url: `${far}-gone` } },
    { name: 'private', source: { source: 'npm', package: 'x', registry: 'https://example.test' } },
  ];
  const files = { '.claude-plugin/marketplace.json': JSON.stringify({ plugins }) };
  const market = writePack(box, files, 'market');
  expect(box.tack(['add', market, '--yes'])).toMatchObject({ code: 2, stdout: expect.stringContaining('plugin:far') });
  ok(box.tack(['add', market, '--with', 'plugin:far', '--yes']));
  expect(installed(box)).toEqual(['one']);
  expect(box.read('tack.lock')).toMatch(/\[packs.far\]\nsource = ".*#main:p"\ncommit/);
  expect(box.read('tack.toml')).not.toContain('market');
  box.commit();
  ok(teammate(box).tack(['sync', '--check']));

  expect(ok(box.tack(['add', market, '--all', '--yes'])).stdout).toMatch(
    /plugin gone: Could not fetch.*plugin private/s,
  );
  expect(installed(box)).toEqual(['one', 'two']);
  publish(box, files, 'hub/acme/market.git');
  expect(box.tack(['add', 'acme/market', '--with', 'far', '--yes']).stderr).toMatch(/is on this machine/);
  box.write({ 'tack.toml': `${box.read('tack.toml')}\n[policy]\nsources = ["${box.root}/market"]\n` });
  expect(box.tack(['add', market, '--with', 'hub', '--yes']).stderr).toMatch(/acme\/two is not among the sources/);
});
