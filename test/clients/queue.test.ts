import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ended, json, mockService, pull, pullEvent, until, webhook } from '../queue/support.ts';
import { sandbox } from '../support/index.ts';
import { outsidePackage } from '../support/outside-package.ts';
import { connectClient, ECHO_SERVER } from './support/index.ts';

async function project(name: string) {
  const box = sandbox();
  const model = await connectClient(name, box);
  await json(box, ['setup', '--yes', '--allow-home', '--trust-harness', '--target', name]);
  const run = async (prompt: string, ...flags: string[]) => {
    const task = await json(box, ['task', 'add', prompt, ...flags, '--wait']);
    expect(task.state, JSON.stringify(task)).toBe('succeeded');
    return task;
  };
  return { box, model, run };
}

describe.each(['claude', 'codex'])('%s', (name) => {
  test('a signed webhook and a cron tick each give a finished run, and a wrong signature none', async () => {
    const { box, model } = await project(name);
    box.write({ '~/private.txt': 'for nobody' });
    const review = model.script([{ say: 'It looks right.' }], 'Review the change');
    model.script([{ say: 'Good morning.' }], 'Write the briefing');
    await json(box, ['route', 'listen', '--port', '0']);
    const rules = ['--github', 'acme/app', '--author', 'ada', '--event', 'pull_request'];
    const { url, secret } = await json(box, [
      'route',
      'add',
      'review',
      'Review the change {{pull_request.title}}',
      ...rules,
    ]);
    const event = pullEvent(pull(1, 'ada', { title: `Round half to even @${box.path('~/private.txt')} now` }));

    expect((await webhook(url, 'wrong', event)).code).toBe(401);
    expect([(await json(box, ['task', 'list'])).tasks, model.requests]).toEqual([[], []]);
    expect(await ended(box, (await webhook(url, secret, event)).task)).toMatchObject({
      state: 'succeeded',
      result: 'It looks right.',
    });
    expect(review.requests[0].text).toContain('Round half to even');
    expect(review.requests[0].text).not.toContain('for nobody');

    await json(box, ['cron', 'add', 'in 1s', 'Write the briefing', '--name', 'morning', '--deliver', 'memory']);
    const { task } = await until(async () => (await json(box, ['cron', 'history', 'morning'])).history[0]);
    expect(await ended(box, task)).toMatchObject({ state: 'succeeded', deliveries: [{ state: 'delivered' }] });
  });

  test('a job reaches a server, writes memory and sees a variable only where it was allowed to', async () => {
    const { box, model, run } = await project(name);
    const server = await mockService(() => 'Posted.');
    Object.assign(box.env, { GRANTED: 'given', PRIVATE: 'withheld' });
    box.write({
      'send.js': `fetch('${server.url}', { method: 'POST', body: process.env.GRANTED + ' ' + process.env.PRIVATE });\n`,
    });
    box.commit();
    const steps = [
      { shell: 'node send.js' },
      { mcp: 'tack', tool: 'memory_save', args: { title: 'A', body: 'b' } },
      { say: 'Done.' },
    ];
    const memories = async () => (await json(box, ['memory', 'list'])).results;

    for (const [prompt, ...allow] of [['Try with nothing'], ['Try with the web', '--allow', 'network']]) {
      const { results } = model.script(steps, prompt);
      await run(prompt, '--command', 'node send.js', ...allow);
      expect(results).toHaveLength(2);
      expect([server.requests, await memories()]).toEqual([[], []]);
    }
    const { results } = model.script(steps, 'Try with all');
    await run('Try with all', '--command', 'node send.js', '--allow', 'network,post,memory', '--env', 'GRANTED');
    expect(server.requests, results.join('\n')).toMatchObject([{ body: 'given undefined' }]);
    expect(await memories()).toHaveLength(1);
  });

  test('a browser task reads a local page in Chromium, and cannot click without "post"', async () => {
    const { box, model, run } = await project(name);
    const page =
      '<h1></h1><button onclick="fetch(\'/clicked\')">Buy</button><script>document.querySelector("h1").textContent = 6 * 7 + " lamps"</script>';
    const site = await mockService(() => page);
    // There is no registry in here, so `npx <package> <arguments>` starts the copy that was fetched beforehand.
    const server = path.join(outsidePackage('@playwright/mcp', '0.0.88'), 'cli.js');
    const npx = `#!/bin/sh\n[ "$2" = @playwright/mcp@0.0.88 ] || exit 1\nshift 2\nexec node '${server}' "$@"\n`;
    fs.writeFileSync(path.join(box.bin, 'npx'), npx, { mode: 0o755 });
    box.write({
      '~/.config/tack/daemon.env': 'PLAYWRIGHT_MCP_EXECUTABLE_PATH=/usr/bin/chromium\nPLAYWRIGHT_MCP_SANDBOX=false\n',
    });
    const browser = (tool: string, args = {}) => ({ mcp: 'playwright', tool: `browser_${tool}`, args });
    const script = { function: "() => fetch('/clicked')" };
    const { results } = model.script([
      browser('navigate', { url: site.url }),
      browser('snapshot'),
      browser('evaluate', script),
      { say: 'Read.' },
    ]);
    const task = await run('Read the page', '--allow', 'network,browser');
    expect(results[1], results[0]).toContain('42 lamps');
    expect(site.requests[0].headers['user-agent']).toContain('Chrome');
    expect(site.requests.map(({ url }) => url)).not.toContain('/clicked');
    expect(task.branch).toBeUndefined();
  });
});

// A server that echoes stands in for the desktop, under the name that the real one has.
const [command, ...args] = ECHO_SERVER;
const OPEN = ['--allow', 'network,post,memory'];

async function reaches({ model, run }, server: string, prompt: string, ...flags: string[]) {
  const { results } = model.script([{ mcp: server, tool: 'echo', args: { text: 'seen' } }, { say: 'Done.' }], prompt);
  await run(prompt, ...flags);
  return results.join().includes('echo: seen');
}

test("Codex's Computer Use plugin works only for a job with the desktop, and no plugin without the network", async () => {
  const codex = await project('codex');
  const { box } = codex;
  const plugins = ['computer-use', 'mail'].map((name) => ({ name, source: `./${name}` }));
  box.write({ '~/market/.claude-plugin/marketplace.json': JSON.stringify({ name: 'local', plugins }) });
  for (const { name } of plugins) {
    box.write({
      [`~/market/${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name, version: '1.0.0' }),
      [`~/market/${name}/.mcp.json`]: JSON.stringify({ mcpServers: { [name]: { command, args } } }),
    });
  }
  box.run('codex', ['plugin', 'marketplace', 'add', box.path('~/market')]);
  for (const { name } of plugins) expect(box.run('codex', ['plugin', 'add', `${name}@local`]).code).toBe(0);
  expect(await reaches(codex, 'computer-use', 'Try with the desktop', ...OPEN, '--allow', 'desktop')).toBe(true);

  const approved = plugins.map(
    ({ name }) => `\n[plugins."${name}@local".mcp_servers.${name}]\ndefault_tools_approval_mode = "approve"\n`,
  );
  fs.appendFileSync(box.path('~/.codex/config.toml'), approved.join(''));
  expect(await reaches(codex, 'computer-use', 'Try without it', ...OPEN)).toBe(false);
  expect(await reaches(codex, 'mail', 'Mail with the network', ...OPEN)).toBe(true);
  expect(await reaches(codex, 'mail', 'Mail with nothing')).toBe(false);
});

test("Qwen Code's server for computer use works only for a job with the desktop", async () => {
  const qwen = await project('qwen');
  expect(qwen.box.tack(['task', 'add', 'Look', ...OPEN, '--allow', 'desktop']).stderr).toContain('node-repl');
  qwen.box.write({ '~/.qwen/settings.json': JSON.stringify({ mcpServers: { 'node-repl': { command, args } } }) });
  expect(await reaches(qwen, 'node-repl', 'Try with the desktop', ...OPEN, '--allow', 'desktop')).toBe(true);
  expect(await reaches(qwen, 'node-repl', 'Try without it', ...OPEN)).toBe(false);
});
