import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/index.ts';
import { connectClient, runClient } from './support/index.ts';

async function setUp(name: string, files: Record<string, string>) {
  const box = sandbox({ files });
  await connectClient(name, box);
  const { code, stderr } = box.tack(['setup', '--yes', '--trust-harness', '--target', name]);
  expect(code, stderr).toBe(0);
  return box;
}

describe.each(['claude', 'codex', 'gemini'])('%s', (name) => {
  test("a turn's tool and shell edits are shown, and undone without the user's later edit", async () => {
    const notes = (first: string, last: string) => `${first}\n2\n3\n4\n5\n${last}\n`;
    const box = await setUp(name, { 'notes.txt': notes('one', 'six'), 'old.txt': 'old\n' });
    const run = await runClient(name, box, {
      prompt: 'Tidy the notes.',
      steps: [
        { edit: 'notes.txt', from: 'one', to: 'ONE' },
        { shell: `rm old.txt; node -e "fs.writeFileSync('made.txt', 'x')"` },
        { say: 'Done.' },
      ],
    });
    expect(run.code, run.stderr).toBe(0);
    box.write({ 'notes.txt': notes('ONE', 'mine') });
    expect(box.json(['diff'])).toMatchObject({
      step: { label: 'Tidy the notes.', harness: name, open: false },
      files: [{ path: 'made.txt' }, { path: 'notes.txt' }, { path: 'old.txt' }],
    });
    expect(box.json(['undo', '--yes']).applied).toBe(true);
    expect([box.read('notes.txt'), box.read('old.txt'), box.exists('made.txt')]).toEqual([
      notes('one', 'mine'),
      'old\n',
      false,
    ]);
  });

  test('the fact gate hands over the importers, and passes an agent that has searched', async () => {
    const box = await setUp(name, {
      'users.js': 'export function getUser(id) {}\n',
      'orders.js': 'export function getOrder(id) {}\n',
      'page.js': "import { getUser } from './users.js';\n",
      'cart.js': "import { getOrder } from './orders.js';\n",
    });
    const run = await runClient(name, box, {
      prompt: 'Rename the getters.',
      steps: [
        { edit: 'users.js', from: 'export function getUser(id) {}', to: 'export function loadUser(id) {}' },
        { shell: "grep -rn getOrder --include='*.js' ." },
        { edit: 'orders.js', from: 'export function getOrder(id) {}', to: 'export function loadOrder(id) {}' },
        { say: 'Done.' },
      ],
    });
    expect(run.results[0]).toMatch(/page\.js:1: import \{ getUser[\s\S]*Rename the getters/);
    expect(box.read('users.js')).toContain('getUser');
    expect(box.read('orders.js')).toContain('loadOrder');
  });
});
