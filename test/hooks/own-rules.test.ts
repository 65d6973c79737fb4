import { expect, test } from 'vitest';
import { linesOf } from '../guards/talk.ts';
import { sandbox } from '../support/index.ts';
import { Agent, startEngine } from './agent.ts';

const rule = (conditions: string) =>
  `[[hooks.rules]]\nname = "mine"\n${conditions}\naction = "deny"\nmessage = "Not here."\n`;

async function judged(conditions: string, stops: string, passes: string) {
  const files = { 'db/migrations/1.sql': 'a', 'db/seed.js': 'b', 'node_modules/x/db/2.sql': 'c' };
  const box = sandbox({ files: { ...files, 'tack.toml': rule(conditions) } });
  await startEngine(box);
  const agent = new Agent(box);
  const isStopped = (line: string) => agent.shell(line).reason?.includes('Not here.');
  expect(linesOf(`${stops}\n${passes}`).filter(isStopped)).toEqual(linesOf(stops));
  return box;
}

test("a rule for a git subcommand is about that one, and `tack explain` gives the rule's verdict", async () => {
  const box = await judged(
    'command = "git push"',
    'git push\ngit -C db -c a=b push origin topic',
    'git stash push -m wip\ngit log --grep push\ngit checkout -b push',
  );
  const { code, stdout } = box.tack(['explain', 'ls && git push']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('Not here.')]);
  expect(box.json(['explain', 'git stash push'])).toMatchObject({ verdict: 'pass', ownRules: [] });
});

test('a rule for edits holds for git, globs and the folders above', async () => {
  await judged(
    'tool = "edit"\npath = "db/migrations"',
    `git rm db/migrations/1.sql
    git -C db rm -r migrations
    git mv db/migrations/1.sql a.sql
    git mv db store
    git checkout HEAD~1 -- db/migrations/1.sql
    git restore -s HEAD~1 db/migrations/1.sql
    rm -r db
    mv db store
    sed -i s/a/b/ db/*/1.sql
    cp 2.sql db/migrations`,
    `git rm db/seed.js
    git mv a.js db
    git restore --staged db/migrations/1.sql
    git checkout -b db/migrations
    git add db
    git diff db/migrations
    cp -r db /tmp/copy
    cat db/migrations/1.sql`,
  );
  await judged('tool = "edit"\npath = "*.sql"', 'rm -rf db', 'rm -rf node_modules');
});
