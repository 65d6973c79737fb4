import { expect, test } from 'vitest';
import { parseFrontmatter } from '../../src/base/frontmatter.ts';
import { FORMATS } from '../../src/install/formats/index.ts';
import { judge } from '../guards/workplace.ts';
import { sandbox } from '../support/index.ts';
import { READERS } from './readers.ts';
import { Faults } from './run.ts';

const head = (yaml: string) => parseFrontmatter(`---\n${yaml}\n---\n`, 'a.md').data;

test('a value that starts with a star is text, unless it names an anchor', () => {
  expect(head('globs: *.ts\ndescription: *Always*')).toEqual({ globs: '*.ts', description: '*Always*' });
  expect(head('a: &one 1\nb: *one')).toEqual({ a: 1, b: 1 });
  expect(() => head('name: a\nglobs:\n  - *.ts')).toThrow(/^a\.md:4: /);
  expect(() => FORMATS.yaml.read('a: 1\nb: *gone\n', { at: ['a'] }, 'a.yaml')).toThrow(/^a\.yaml:2: /);
});

test('frontmatter that is huge or holds itself is refused by name', () => {
  expect(() => head('a: &a\n  - *a')).toThrow(/^a\.md:\d/);
  expect(() => head('- a\n'.repeat(30_000))).toThrow(/^a\.md: .*100,000/);
});

test.each(['git comm\0t', `git ${'a'.repeat(200_000)}`])(
  'a command that git cannot be asked about hides no other (%#)',
  async (line) => {
    expect((await judge(sandbox(), `git push --force origin main; ${line}`)).verdict).toBe('stop');
  },
);

// At this size, quadratic time is an hour.
const LONG = 2_000_000;

test.each([
  ['patch', `*** Add File: a${'\t'.repeat(LONG)}b`],
  ['checklist', `- [ ] a${'\t'.repeat(LONG)}b`],
  ['plan', `${' '.repeat(LONG)}a`],
  ['scan of shell', `ls${'\n'.repeat(LONG)}ls`],
])('%s gets through a long repeat', async (name, text) => {
  const faults = new Faults();
  await faults.try(READERS[name][1], text, name);
  expect([...faults.found]).toEqual([]);
});
