import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstQuery } from '../../src/overview/navigate.ts';
import { Overview } from '../../src/overview/overview.ts';
import { patchBlocks } from '../../src/overview/patch.ts';
import { TABS } from '../../src/overview/view.ts';
import { visible } from '../../src/overview/words.ts';
import { frame } from '../../src/tui/frame.ts';
import { press } from '../../src/tui/keys.ts';
import { paint, widthOf, wrap } from '../../src/tui/text.ts';
import { sandbox } from '../support/index.ts';
import { addPastRuns } from './history.ts';

test('without a terminal it prints the tab once', () => {
  const box = sandbox();
  addPastRuns(box, 3);
  expect(box.tack(['dashboard']).stdout).toMatch(/^app\nsucceeded +Past task 2/);
  expect(box.json(['dashboard', 'cost'])).toMatchObject({ mayAct: false, detail: { title: 'Cost by day' } });
});

test('any text is painted as exactly its columns with no escape, and wrapping loses nothing', () => {
  const units = fc.oneof(
    fc.constantFrom(...'ab \n\t\x1b漢🙂'),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
  );
  const property = fc.property(
    fc.string({ unit: units, maxLength: 200, size: 'max' }),
    fc.integer({ min: 4, max: 60 }),
    (text, width) => {
      const painted = paint([[text]], width, true);
      expect(painted).not.toMatch(/\p{Cc}/u);
      expect(widthOf(painted)).toBe(width);
      const lines = wrap(visible(text), width);
      expect(lines.join('').replace(/\s/g, '')).toBe(visible(text).replace(/\s/g, ''));
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('any keys at any size fill the screen exactly, and a read-only dashboard never acts', async () => {
  const box = sandbox();
  addPastRuns(box, 120, (i) => `任务 ${i} ${'long '.repeat(i % 40)}`);
  const overview = new Overview(box.host, { mayAct: false });
  const names = [...'1234567jkgGhl/fpebynsxrm? ', 'return', 'escape', 'pageup', 'pagedown', 'backspace'];
  const size = fc.record({ width: fc.integer({ min: 40, max: 220 }), height: fc.integer({ min: 12, max: 70 }) });
  const keys = fc.array(fc.constantFrom(...names), { minLength: 10 });
  const property = fc.asyncProperty(size, fc.constantFrom(...TABS), keys, async (size, tab, keys) => {
    let state = { query: firstQuery(tab, false), opened: false, listTop: 0, mode: 'browse' };
    for (const name of keys) {
      state.view = await overview.look(state.query);
      expect(state.view.empty.title).not.toBe('This cannot be read');
      const shown = frame(state, size);
      expect(shown.lines).toHaveLength(size.height);
      const outcome = press(state, { name, text: name.length === 1 ? name : undefined }, shown);
      expect(outcome.effect).toBeUndefined();
      state = outcome.state;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a damaged store is named, and is no crash', () => {
  const box = sandbox();
  box.write({ [`${box.data}/runs/runs.db`]: 'not SQLite at all, and long enough to have a header' });
  expect(box.tack(['dashboard']).stdout).toMatch(/This cannot be read.*not a database/);
});

test('a diff names renamed, binary and oddly named files, hides secret files, and says what it leaves out', () => {
  const box = sandbox({ files: { 'old name.txt': 'same\n' } });
  box.git('mv', 'old name.txt', 'new b-name.txt');
  box.write({
    'a b/c.txt': '++ plus\r\n',
    '.env': 'PASSWORD=hunter2\n',
    'logo.bin': '\0',
    'long.txt': 'x\n'.repeat(2000),
  });
  box.git('add', '-A');
  const blocks = patchBlocks(box.git('diff', '--cached', '-M'), 'show all');
  expect(blocks.map(({ path, added, lines }) => [path, added, lines.at(-1)])).toEqual([
    ['.env', 1, expect.stringContaining('may hold secrets')],
    ['a b/c.txt', 1, '+++ plus'],
    ['logo.bin', 0, expect.stringContaining('Binary files')],
    ['long.txt', 2000, '… 501 more lines: `show all` shows them'],
    ['new b-name.txt', 0, '· rename to new b-name.txt'],
  ]);
  expect(JSON.stringify(blocks)).not.toContain('hunter2');
});

test('a schedule is listed with the tasks, and says when nothing is there to fire it', () => {
  const box = sandbox();
  box.tack(['cron', 'add', '0 8 1 1 *', '--shell', 'echo new year', '--yes']);
  box.tack(['daemon', 'stop']);
  const { rows, detail } = box.json(['dashboard', 'tasks']);
  expect(rows).toMatchObject([{ status: { text: 'schedule' }, title: 'echo new year' }]);
  expect(detail.alert.text).toContain('No daemon is up');
});
