import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PLAN, shop, stepOf } from '../flow/shop.ts';
import { TACK } from '../support/index.ts';
import { openPage } from './browser.ts';

const PATIENT = { timeout: 60_000 };
const AS_AGENT = { env: { CLAUDECODE: '1' } };

/** Opens a plan as an agent would. The "browser" only notes the address, for a real one to visit. */
async function canvas(plan = PLAN, { flow = false, file = 'docs/计划 a.md', ...options } = {}) {
  const box = shop({ [file]: plan });
  box.env.BROWSER = `${box.bin}/browser`;
  fs.writeFileSync(box.env.BROWSER, `#!/bin/sh\necho "$1" > ~/next; mv ~/next ~/address\n`, { mode: 0o755 });
  if (flow) box.tack(['flow', 'start', 'add-feature', 'discount codes']);
  const opened = box.tack(['canvas', 'open', file], AS_AGENT);
  expect(opened.code, opened.stderr).toBe(0);
  onTestFinished(() => void box.tack(['canvas', 'end', file]));
  const address = await vi.waitFor(() => box.read('~/address').trim(), PATIENT);
  const tab = await openPage(address, options);
  await tab.page.waitForSelector('#plan > *');
  const answer = async (...flags: string[]) =>
    JSON.parse((await box.start(TACK, ['canvas', 'await', file, '--json', ...flags], AS_AGENT).done).stdout);
  return { box, file, opened, address, answer, ...tab };
}

const select = (page, words: string) =>
  page.evaluate((text) => {
    const walker = document.createTreeWalker(document.getElementById('plan'), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(text));
    const at = walker.currentNode.data.indexOf(text);
    getSelection().setBaseAndExtent(walker.currentNode, at, walker.currentNode, at + text.length);
  }, words);

const shot = (page, name: string) =>
  process.env.TACK_SCREENSHOTS && page.screenshot({ path: `${process.env.TACK_SCREENSHOTS}/${name}.png` });

test('a comment reaches the agent, the page follows its revision, and approval opens the gate', async () => {
  const { box, file, page, problems, answer } = await canvas(PLAN, { flow: true, file: 'docs/discount-codes.md' });
  await page.waitForSelector('.diagram img');
  expect(await page.$eval('.diagram img', (image) => image.decode().then(() => image.height))).toBeGreaterThan(50);
  await select(page, 'round to whole cents');
  await page.click('#comment-here');
  await page.keyboard.type('Round half up, as the invoices do.');
  await page.click('#request-changes');
  await page.waitForSelector('#state.bad');
  expect(await answer()).toMatchObject({
    status: 'changes-requested',
    items: [
      {
        type: 'comment',
        text: 'Round half up, as the invoices do.',
        anchor: { quote: 'round to whole cents', line: 20 },
      },
      { type: 'verdict', verdict: 'request-changes' },
    ],
  });
  expect(stepOf(box)).toBe('plan-approval');

  box.write({ [file]: PLAN.replace('whole cents.', 'whole cents, half up.') });
  await page.waitForSelector('text=version 2');
  const waiting = answer('--reply', 'Step 2 now rounds half up.');
  await page.waitForSelector('.reply');
  expect(await page.evaluate(() => [...CSS.highlights.get('commented')].map(String))).toEqual(['round to whole cents']);
  await page.waitForSelector('#approve:enabled');
  await shot(page, 'canvas-light');
  const light = await page.getAttribute('.diagram img', 'src');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => page.getAttribute('.diagram img', 'src'), PATIENT).not.toBe(light);
  await shot(page, 'canvas-dark');
  await page.selectOption('#compare', '1');
  expect(await page.textContent('#diff ins')).toContain('half up');
  await shot(page, 'canvas-diff');
  await page.click('#approve');
  expect(await waiting).toMatchObject({ status: 'approved', items: [{ verdict: 'approve', version: 2 }] });
  expect(stepOf(box)).toBe('red');

  box.write({ [file]: `${PLAN}\nAlso drop the orders table.\n` });
  await page.waitForSelector('#state.warn');
  expect([(await answer('--timeout', '0')).status, stepOf(box)]).toEqual(['waiting', 'plan-approval']);
  expect(problems).toEqual([]);
});

test('the keyboard alone comments and approves, and a plan without diagrams loads no library', async () => {
  const plan = '\ufeff---\r\ntitle: x\r\n---\r\n# Plan\r\n\r\n- one\r\n- two\r\n';
  const { page, answer, problems } = await canvas(plan, { viewport: { width: 420, height: 700 } });
  for (const key of ['j', 'ArrowDown', 'j', 'c']) await page.keyboard.press(key);
  await page.keyboard.type('jk d c');
  await page.keyboard.press('Control+Enter');
  await page.waitForSelector('#plan li:focus');
  await shot(page, 'canvas-narrow');
  for (let i = 0; i < 2; i++) await page.keyboard.press('Shift+Tab');
  await page.waitForSelector('#approve:focus');
  await page.keyboard.press('Enter');
  await page.waitForSelector('#state.good');
  expect(await answer()).toMatchObject({
    status: 'approved',
    items: [{ text: 'jk d c', anchor: { quote: 'two', line: 7 } }, {}],
  });
  expect([page.frames().length, problems]).toEqual([1, []]);
});

test('an approval from before a flow began is asked for again', async () => {
  const { box, file, page, answer } = await canvas('# Plan\n');
  await page.click('#approve');
  expect((await answer()).status).toBe('approved');
  box.tack(['flow', 'start', 'add-feature', 'codes', '--plan', file]);
  expect((await answer('--timeout', '0')).status).toBe('waiting');
  await page.click('#approve');
  expect([(await answer()).status, stepOf(box)]).toEqual(['approved', 'red']);
});

test('a comment that is half written survives a reload and a closed tab', async () => {
  const { page, answer } = await canvas('# Plan\n\nText.\n');
  await page.fill('#text', 'Half a');
  await page.waitForSelector('text=Draft saved');
  await page.reload();
  await expect.poll(() => page.inputValue('#text'), PATIENT).toBe('Half a');
  await page.focus('#text');
  await page.keyboard.press('End');
  await page.keyboard.type(' thought');
  await page.close();
  expect(await answer()).toMatchObject({ status: 'feedback', items: [{ text: 'Half a thought' }] });
  expect((await answer('--timeout', '0')).items).toEqual([]);
  expect((await answer('--timeout', '0', '--all')).items).toHaveLength(1);
});

test('markup in a plan, a diagram, a comment or a reply stays text, and nothing remote loads', async () => {
  const markup = '<img src=x onerror=alert(1)><script>alert(2)</script>';
  const plan = [
    `# ${markup}`,
    '[a](javascript:alert(3)) ![b](http://remote.example/b.png) [c](../../package.json) [d](https://remote.example/"onclick=")',
    `\`\`\`"><script>alert(4)</script>\n${markup}\n\`\`\``,
    '```mermaid\n%%{init: {"securityLevel": "loose"}}%%\nflowchart LR\n  A["<b onmouseover=alert(5)>x</b>"] --> B\n  click A "javascript:alert(6)"\n```',
    '```mermaid\nnot a diagram\n```',
  ].join('\n\n');
  const { page, problems, answer } = await canvas(plan);
  await page.waitForSelector('.diagram[data-error]');
  await page.fill('#text', markup);
  await page.click('#save');
  expect((await answer('--reply', markup)).items[0].text).toBe(markup);
  await page.waitForSelector('.reply');
  expect(await page.textContent('h1')).toBe(markup);
  expect(await page.locator('#comments p').allTextContents()).toEqual([markup, markup]);
  expect(await page.locator('main script, main [onerror], main [onclick], main img:not([src^="data:"])').count()).toBe(
    0,
  );
  expect(await page.$$eval('main a[href]', (links) => links.map(({ protocol }) => protocol))).toEqual(['https:']);
  const drawn = decodeURIComponent(await page.getAttribute('.diagram img', 'src'));
  expect(drawn).not.toMatch(/<[^<>]*\s(?:on\w+=|\S*href="javascript)/);
  // Mermaid parses a label in order to clean it, in its sandboxed frame, and some Chromiums report that frame's refusal.
  expect(problems.filter((text) => !/inline event handler .* 'script-src http:.* has been blocked/.test(text))).toEqual(
    [],
  );
});

test('an agent is never given the address, and only the opened plan is served', async () => {
  const { box, file, page, opened, address, answer } = await canvas('# Plan\n');
  const url = page.url();
  const token = new URL(url).pathname.slice(1, -1);
  const again = box.tack(['canvas', 'open', file, '--json'], AS_AGENT);
  const inPty = await box.tackAsHuman(['canvas', 'link', file], [], AS_AGENT);
  expect(inPty.stdout).toContain('only a person gets it');
  for (const { stdout, stderr } of [opened, again, inPty]) expect(stdout + stderr).not.toContain('http');
  expect(box.run('grep', ['-rlF', '--', token, box.home]).stdout).toBe('');
  expect((await fetch(address)).status).toBe(403);
  for (const path of ['package.json', 'assets/..%2Fcli%2Ftack.cjs', 'diff/..%2F..'])
    expect((await fetch(url + path)).ok).toBe(false);

  const stale = await page.evaluate(() =>
    fetch('verdict', { method: 'POST', body: '{"verdict":"approve","hash":"old"}' }).then((r) => r.json()),
  );
  expect(stale.error).toContain('just changed');
  fs.rmSync(box.path(file));
  fs.symlinkSync(box.path('package.json'), box.path(file));
  await page.waitForSelector('#problem:visible');
  expect(await page.textContent('#plan')).toBe('Plan\n');
  fs.rmSync(box.path(file));
  box.write({ [file]: '# Plan\n' });

  const link = /http:\S+\//.exec((await box.tackAsHuman(['canvas', 'link', file], [])).stdout)[0];
  const second = await openPage(link);
  await second.page.waitForSelector('#plan h1');
  await expect(fetch(url)).rejects.toThrow();
  box.tack(['canvas', 'end', file]);
  await second.page.waitForSelector('text=Ended');
  expect((await answer()).status).toBe('ended');
});
