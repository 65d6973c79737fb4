import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect } from '../../src/base/database.ts';
import { queryTerms, textIndex, textIndexSchema } from '../../src/base/text-search.ts';

const NOTES = [
  { title: 'Deploying', body: 'We deployed on a Friday and it broke.' },
  { title: 'Users', body: 'getUserById lives in src/api/user_store.ts and calls the HTTPServer.' },
  { title: '数据库', body: '连接池在高峰期会耗尽，用pgbouncer解决。我养了一只猫。' },
  { title: 'Languages', body: 'The engine is C++ and the café tools are C#.' },
  { title: 'Other', body: 'Deploying is covered elsewhere. Plain C here.' },
];

function indexOf(documents) {
  const db = connect(':memory:', 0);
  db.exec(textIndexSchema('texts', ['title', 'body']));
  const index = textIndex(db, 'texts', ['title', 'body']);
  for (const [id, document] of documents.entries()) index.put(id, document);
  return index;
}

const search = (index, query: string) => [...new Set<number>(queryTerms(query).flatMap((term) => index.holding(term)))];
const notes = indexOf(NOTES);
const titles = (query: string) => search(notes, query).map((id) => NOTES[id].title);

test.each([
  ['how do we deploy?', ['Deploying', 'Other']],
  ['what breaks', ['Deploying']],
  ['getuserbyid', ['Users']],
  ['http server', ['Users']],
  ['api/userStore', ['Users']],
  ['连接池为什么耗尽', ['数据库']],
  ['猫', ['数据库']],
  ['ｐｇｂｏｕｎｃｅｒ', ['数据库']],
  ['c++', ['Languages']],
  ['cafe', ['Languages']],
  ['"*(^:', []],
])('%s', (query, expected) => expect(titles(query)).toEqual(expected));

test('stop words count only when nothing else is asked', () => {
  expect(queryTerms('what is the plan')).toEqual(['plan']);
  expect(queryTerms('the who')).toEqual(['the', 'who']);
});

test('a document can be replaced and removed', () => {
  const own = indexOf([{ body: 'apple' }]);
  own.put(0, { body: 'pear' });
  expect([own.holding('apple'), own.holding('pear', 'body')]).toEqual([[], [0]]);
  own.remove(0);
  expect(own.holding('pear')).toEqual([]);
});

test('any text is a valid query, and finds a document made of it', () => {
  const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"', 'NEAR(', ' AND ', 'title:', '*', '中文'));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = `${pieces.join('')} anchor`;
      expect(search(indexOf([{ body: text }]), `anchor ${text}`)).toEqual([0]);
    }),
    { seed: 1, numRuns: 150 },
  );
});
