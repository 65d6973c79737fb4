import { expect, test } from 'vitest';
import { runBox } from '../runs/support.ts';
import { ended, json, mockService, pull, pullEvent, webhook } from './support.ts';

// The stand-in agent answers with its prompt, so a result shows all that the recipe gave it.
async function runRecipe(box, name: string, ...flags: string[]) {
  await json(box, ['cron', 'add', '--recipe', name, ...flags]);
  return runAgain(box, name);
}

async function runAgain(box, name: string) {
  const task = await ended(box, (await json(box, ['cron', 'run', name])).id);
  expect(task.state, task.reason).toBe('succeeded');
  return task;
}

test('pull-request-review comments once for each commit of a listed author, by schedule and by webhook', async () => {
  const pulls = [pull(1, 'ada'), pull(2, 'eve'), pull(3, 'ada', { from: 'ada/app' }), pull(4, 'ada', { draft: true })];
  const github = await mockService(({ url, headers }) =>
    url.includes('pulls?') ? JSON.stringify(pulls) : `${headers.accept} of ${url}`,
  );
  const box = runBox();
  box.write({ '~/.config/tack/daemon.env': `GITHUB_API_URL=${github.url}\nGH_TOKEN=mock-token\n` });
  const flags = ['--github', 'acme/app', '--author', 'ada'];
  const comments = () => github.requests.filter(({ method }) => method === 'POST');

  const look = await runRecipe(box, 'pull-request-review', ...flags);
  expect(look.result).toMatch(/#1: Added task 2\.\n#2: "eve".*\n#3: .*fork.*\n#4: It is a draft/);
  expect((await ended(box, 2)).deliveries).toMatchObject([{ state: 'delivered' }]);
  expect(comments()).toMatchObject([
    { url: '/repos/acme/app/issues/1/comments', headers: { authorization: 'Bearer mock-token' } },
  ]);
  expect(comments()[0].body).toMatch(/Change 1.*vnd\.github\.diff of \/repos\/acme\/app\/pulls\/1/);
  expect((await runAgain(box, 'pull-request-review')).result).toContain('#1: Nothing new.');
  pulls[0].head.sha = 'b2';
  expect((await runAgain(box, 'pull-request-review')).result).toContain('#1: Added task 5.');
  await ended(box, 5);

  await json(box, ['route', 'listen', '--port', '0']);
  const { url, secret } = await json(box, ['route', 'add', 'review', '--recipe', 'pull-request-review', ...flags]);
  await ended(box, (await webhook(url, secret, pullEvent(pull(9, 'ada')))).task);
  expect(comments().map((comment) => comment.url.split('/')[5])).toEqual(['1', '1', '9']);
});

test('daily-briefing reads the commits and a feed, and goes to memory and a chat', async () => {
  const service = await mockService(({ url }) => (url === '/alerts' && 'The disk is nearly full.') || '');
  const box = runBox();
  box.commit('Add the invoice exporter');
  await runRecipe(box, 'daily-briefing', '--input', `${service.url}/alerts`, '--deliver', `${service.url}/chat`);
  expect(JSON.parse(service.requests[1].body).result).toMatch(/Add the invoice exporter.*The disk is nearly full/s);
  expect(box.json(['memory', 'list']).results).toMatchObject([{ tags: ['cron-daily-briefing'] }]);
});

test('research-watch is a new conversation each time, and is shown its last result', async () => {
  const feed = await mockService((_request, nth) => (nth < 3 ? `<entry>Paper ${nth}</entry>` : [500, '']));
  const box = runBox();
  expect(box.tack(['cron', 'add', '--recipe', 'research-watch']).stderr).toContain('needs --input');
  const first = await runRecipe(box, 'research-watch', '--input', feed.url, 'Vector search');
  expect(first.result).toContain('Vector search');
  const second = await runAgain(box, 'research-watch');
  expect(second.result).toMatch(/Paper 2.*earlier result of.*Paper 1/s);
  expect(second.run).not.toBe(first.run);
  const third = await ended(box, (await json(box, ['cron', 'run', 'research-watch'])).id);
  expect(third).toMatchObject({ state: 'failed', reason: expect.stringContaining('answered 500') });
});

test('meeting-preparation gets the date and the calendar, in a folder that is no repository', async () => {
  const calendar = await mockService(() => 'BEGIN:VEVENT\r\nSUMMARY:Budget review\r\nEND:VEVENT\r\n');
  const box = runBox({ git: false });
  await runRecipe(box, 'meeting-preparation', '--input', calendar.url, '--deliver', 'file:notes.md');
  expect(box.read('notes.md')).toMatch(/day \d{4}-\d\d-\d\d.*Budget review/s);
});

test("nightly-checks reports what the project's checks printed", async () => {
  const chat = await mockService(() => '');
  const box = runBox({ files: { Makefile: 'test:\n\t@echo "rounding is off"; false\n' } });
  await runRecipe(box, 'nightly-checks', '--deliver', chat.url);
  expect(JSON.parse(chat.requests[0].body).result).toMatch(/rounding is off.*It exited with 1/s);
});
