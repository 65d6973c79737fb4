import { expect, test } from 'vitest';
import { convertRule } from '../../src/migrate/hookify-rule.ts';
import { hookifyFile } from './ecc-data.ts';

const convert = (head: string) => convertRule(hookifyFile(head), 'hookify.x.local.md');
const withConditions = (...conditions: string[][]) => {
  const lines = conditions.map(
    ([field, operator, pattern]) => `  - field: ${field}\n    operator: ${operator}\n    pattern: ${pattern}`,
  );
  return convert(`event: file\nconditions:\n${lines.join('\n')}`);
};
const matching = (source: string, texts: string[]) => texts.filter((text) => new RegExp(source, 'm').test(text));

test('all conditions on the text must hold, on whichever lines', () => {
  const { content } = withConditions(['new_text', 'contains', 'fetch('], ['new_text', 'not_contains', 'signal']);
  expect(matching(content, ['a\nfetch(x)', 'fetch(x)\nsignal', 'signal\nfetch(x)', 'a'])).toEqual(['a\nfetch(x)']);
});

test('all conditions on the path must hold', () => {
  const rule = withConditions(['file_path', 'regex_match', 'v\\d+/.*\\.tsx?$'], ['file_path', 'not_contains', 'test']);
  expect(matching(rule.path_pattern, ['/a/v1/b.ts', '/a/v1/b.test.ts', '/a/b.ts'])).toEqual(['/a/v1/b.ts']);
});

test.each([
  [String.raw`\bdrop\s #x`, String.raw`\bdrop\s #x`],
  [String.raw`"\bdrop\s"`, String.raw`\bdrop\s`],
  [String.raw`"\bdrop"`, String.raw`\bdrop`],
  [String.raw`"\\bdrop\\s"`, String.raw`\bdrop\s`],
  [String.raw`'\bdrop'  `, String.raw`\bdrop`],
  [String.raw`(?i)\A(?P<verb>drop)\\Z`, String.raw`(?<![\s\S])(?<verb>drop)\\Z`],
])('the pattern %s keeps its meaning', (given, content) =>
  expect(convert(`event: bash\npattern: ${given}`)).toMatchObject({ content, ignore_case: true }),
);

test('a rule applies to no more tools than it did', () => {
  expect(convert('event: all\ntool_matcher: Write|Edit\npattern: x').tool).toEqual(['Write', 'Edit']);
  expect(convert('conditions:\n  - field: command\n    pattern: x').tool).toBe('shell');
});

test('a condition that a rule cannot express is refused, not dropped', () =>
  expect(() => withConditions(['old_text', 'contains', 'x'])).toThrow('has no equal'));
