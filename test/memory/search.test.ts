import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS } from '../../src/base/time.ts';
import { askedDays } from '../../src/memory/ranking/dates.ts';
import { signalsOf } from '../../src/memory/ranking/signals.ts';
import { searchMemory } from '../../src/memory/search.ts';
import { vault } from './support.ts';

const NOW = Date.parse('2026-03-11T12:00:00Z');

test('separate notes saved together list only what matches, the exact path first', () => {
  const { save, titles } = vault();
  save('Routes', 'See src/users/api.ts and the users of the api in src.');
  save('Handlers', 'They are in src/api/users.ts, next to getUserById.');
  save('Setup', 'The configuration is read once.');
  expect(titles('src/api/users.ts')).toEqual(['Handlers', 'Routes']);
  expect([titles('config'), titles('zebra'), titles('"NEAR( * OR')]).toEqual([['Setup'], [], []]);
  expect(titles('get_user_by_id')[0]).toBe('Handlers');
});

test('an answer is found by the words of the question before it, even when the clock stands still', () => {
  const { save, titles } = vault(() => NOW);
  for (let i = 0; i < 30; i++) save(`Filler ${i}`, `Bo: nothing much, number ${i}.`);
  save('Question', 'Ann: Which broker did you pick for the queue?');
  save('Answer', 'Bo: RabbitMQ, in the end.');
  for (let i = 30; i < 60; i++) save(`Filler ${i}`, `Ann: nothing much, number ${i}.`);
  expect(titles('What broker did Bo pick?')[0]).toBe('Answer');
});

test('a linked memory lends its words', () => {
  let now = NOW + 10 * 365 * DAY_MS;
  const { save, titles } = vault(() => (now += DAY_MS));
  const outage = save('Outage', 'Checkout was down.');
  save('Linked', 'Raise the timeout.', { links: [outage.id] });
  save('Unlinked', 'Raise the timeout.');
  expect(titles('checkout timeout').filter((title) => title !== 'Outage')).toEqual(['Linked', 'Unlinked']);
});

test('a date in the query favours what is dated then', () => {
  const { save, titles } = vault();
  for (const date of ['2025-01-10', '3 June 2025', '2025年9月8日']) save(date, 'Deployed the gateway.');
  expect(
    ['in January 2025', 'on June 3rd, 2025', '2025年9月'].map((when) => titles(`what was deployed ${when}`)[0]),
  ).toEqual(['2025-01-10', '3 June 2025', '2025年9月8日']);
  expect(titles('2025-06-03')[0]).toBe('3 June 2025');
  save('Migrations', `${'Some words first. '.repeat(20)}The last is 2019-04-02.`);
  expect(titles('2019-04-02')).toEqual(['Migrations']);
});

test.each([
  ['what broke yesterday', '2026-03-10', '2026-03-10'],
  ['what did Claude learn on Monday', '2026-03-09', '2026-03-09'],
  ['in February', '2026-02-01', '2026-02-28'],
  ['it may be port 2024', undefined, undefined],
])('days asked for by "%s"', (query, first, last) => {
  const [range] = askedDays(query, NOW);
  const date = (day) => day && new Date(day * DAY_MS).toISOString().slice(0, 10);
  expect([date(range?.first), date(range?.last)]).toEqual([first, last]);
});

test.each([
  ['T', 'Ann: Hello, Bo: hi'],
  ['T', '[1:56 pm on 8 May, 2023] Ann: Hello'],
  ['T', '(8 May, 2023) Ann: Hello'],
  ['T', '1:56 pm on 8 May, 2023 Ann: Hello'],
  ['T', '1:56 pm on 8 May, 2023: Ann: Hello'],
  ['T', 'Ann (1:56 pm on 8 May, 2023): Hello'],
  ['T', 'Ann on 8 May, 2023: Hello'],
  ['T', 'Date: 8 May\nAnn said, "Hello"'],
  ['T', 'Speaker: Ann\nDate: 8 May\nHello'],
  ['Ann: Hello Bo', 'Hello Bo'],
  ['Ann, 8 May', 'Thanks, Bo! One thing: it works.'],
  ['Ann, 8 May', "Yeah, here's one: it works."],
])('whom %j, %j is about', (title, body) => {
  const { subject } = signalsOf({ title, body, tags: [], createdAt: '2026-01-01' });
  expect([/Ann/.test(subject), /Bo/.test(subject)]).toEqual([true, false]);
});

test('every Chinese term is found, wherever it stands in a sentence', () => {
  const { save, titles } = vault();
  const characters = [...'数据库连接池超时的是在了我们缓存失效部署回滚日志权限测试目录接口文件用户配置服务任务队列'];
  const sentence = fc
    .array(fc.constantFrom(...characters), { minLength: 12, maxLength: 40 })
    .map((all) => all.join(''));
  const bodies = fc.sample(sentence, { seed: 1, numRuns: 300 });
  for (const [i, body] of bodies.entries()) save(`${i}`, `${body}。`);
  for (const [i, body] of bodies.entries()) {
    const term = body.slice(i % 7, (i % 7) + 1 + (i % 5));
    const holders = bodies.filter((other) => other.includes(term)).length;
    const found = titles(term).filter((title) => bodies[Number(title)].includes(term));
    expect(found.length, term).toBe(Math.min(10, holders));
  }
});

test('a word is found by its relatives, and a one-character Chinese word within a question', () => {
  const { save, titles } = vault();
  save('Release', 'Deployment takes an hour.');
  save('宠物', '猫叫小白。');
  expect([titles('deploy'), titles('我家那只猫的名字是什么'), titles('火箭')]).toEqual([['Release'], ['宠物'], []]);
});

test('a long memory is quoted where it matches', () => {
  const { save, store } = vault();
  save('Long', `${'Padding words. '.repeat(200)}The canary runs for ten minutes. ${'More padding. '.repeat(200)}`);
  expect(searchMemory(store, 'canary minutes')[0].snippet).toMatch(/^….*The canary runs for ten minutes.*…$/);
});
