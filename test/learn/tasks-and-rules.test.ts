import { expect, test } from 'vitest';
import { ownSentences } from '../../src/learn/detect/own-words.ts';
import { readStatements } from '../../src/learn/detect/statement.ts';
import { widensPermission } from '../../src/learn/screen.ts';
import prompts from '../fixtures/learn/prompts.json' with { type: 'json' };

const lastingIn = (prompt: string) =>
  readStatements(ownSentences(prompt)).flatMap((statement) => (statement?.lasting ? statement.text : []));

test('a task is not learnt as a rule, and a rule is', () => {
  expect(prompts.tasks.flatMap(lastingIn)).toEqual([]);
  expect(prompts.rules.filter((prompt) => lastingIn(prompt).length !== 1)).toEqual([]);
});

test('a requirement that is worded as a rule is not learnt, and a rule beside a task is', () => {
  const requirements = `Always return 409 when the stock is too low.
    Never charge a card twice.
    Always round half up.
    Add a cancel endpoint. Never delete the row, only flag it.
    Implement the CSV export. Always include the header row.
    Never let a guest see the dashboard.`;
  const rules = `Never panic in library code, return the error.
    Add a cancel endpoint. Always run the tests before you commit.
    Fix the export. Never use default exports.
    From now on always return 422 for validation errors.
    Always show me the plan first.`;
  expect(requirements.split(/\n\s*/).flatMap(lastingIn)).toEqual([]);
  expect(rules.split(/\n\s*/).filter((prompt) => lastingIn(prompt).length !== 1)).toEqual([]);
});

test('the task that follows a rule is left out of it', () => {
  expect(lastingIn('以后别动 vendor 目录，现在帮我修一下构建')).toEqual(['以后别动 vendor 目录']);
  expect(lastingIn('以后都用pnpm,不要用npm.请修复发票导出')).toEqual(['以后都用pnpm,不要用npm.']);
});

test('不 and 别 inside other words forbid nothing', () =>
  expect(['如果不行就用 sudo', '分别用 sudo 运行', '不要用 sudo'].map(widensPermission)).toEqual([true, true, false]));
