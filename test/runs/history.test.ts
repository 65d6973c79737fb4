import { expect, test } from 'vitest';
import { readEvents } from '../../src/runs/store.ts';
import { runBox, start } from './support.ts';

test('old runs are removed, but none with a worktree or with unmerged work', () => {
  const box = runBox();
  box.write({ '~/.config/tack/tack.toml': '[checks]\ntest = "true"\n' });
  const [merged, unmerged] = ['a', 'b'].map((write) => start(box, [{ write }], '--wait').id);
  const [idle, unpruned] = [0, 1].map(() => start(box, [{ say: 'Nothing.' }], '--wait').id);
  box.json(['runs', 'merge', merged]);
  box.json(['runs', 'prune', merged, unmerged, idle]);
  const remove = (...flags: string[]) => box.json(['runs', 'remove', ...flags]);

  expect(remove('--yes').found).toEqual([]);
  expect(remove(idle, unmerged, '--dry-run')).toMatchObject({ found: [idle], kept: [unmerged] });
  expect(remove('--older-than', '0', '--dry-run')).toMatchObject({ found: [idle, merged], removed: [] });
  expect(box.tack(['runs', 'remove', '--yes'], { env: { CLAUDECODE: '1' } }).stderr).toContain('Only a person');
  expect(remove('--older-than', '0', '--yes')).toMatchObject({ removed: [idle, merged], kept: [unpruned, unmerged] });
  expect([box.tack(['runs', 'show', merged]).code, readEvents(box.host, merged)]).toEqual([2, []]);
  expect(box.json(['runs', 'merge', unmerged]).merges).toMatchObject([{ state: 'merged' }]);
});
