import { expect, test } from 'vitest';
import { sandbox } from '../support/index.ts';
import { Agent } from './agent.ts';

test('a git chore gets no pointer, and leaves the one pointer to a later prompt', () => {
  const agent = new Agent(sandbox());
  expect(agent.prompt('Good. Commit, merge to main and get rid of the branch.').stdout).toBe('');
  const question = 'how do I resolve the merge conflicts in this rebase?';
  expect(agent.prompt(question).context).toContain('tack show git-workflow');
  expect(agent.prompt(question).stdout).toBe('');
});
