import fc from 'fast-check';
import { expect, test } from 'vitest';
import { archiveChange, criteriaProblem } from '../../src/flow/specs/archive.ts';
import { criteriaIn, readSpecs } from '../../src/flow/specs/criteria.ts';
import { sandbox } from '../support/index.ts';
import { shop } from './shop.ts';

const flowOf = (root: string, text: string, id = 'f') => ({ id, root, request: 'Codes', planApproval: { text } });

test.each([
  '- AC-007: It works.',
  '1. **AC-7** — It works.',
  '- [x] **AC-007:** It\r\n  works.',
  '| AC-007 | It works. |',
  '### ac-007\n\nIt works.',
  'AC-007：It works.\n\nSee AC-008.\n- AC-008, AC-009 later\n```\n- AC-010: sample\n```',
])('reads the criterion in %j', (text) => {
  expect(criteriaIn(text)).toMatchObject([{ id: 'AC-007', text: 'It works.' }]);
});

test("a change edits only its criteria, keeps the user's lines, and never reuses a number", () => {
  const spec =
    '\ufeff# Cart\r\n\r\nOurs.\r\n\r\n- AC-001: Sums.\r\n- AC-002: Rounds\r\n  down.\r\n- AC-009: Beeps.\r\n\r\nNotes.\r\n';
  const box = sandbox({ git: false, files: { '.tack/specs/cart.md': spec } });
  expect(criteriaProblem(box.project, '- AC-001: Something else.')).toContain('Number new criteria from AC-010');
  const plan =
    '**Spec:** Cart\n\n- AC-002 (changed): Rounds up.\n- AC-009 (removed)\n- AC-003: Takes codes.\n\n| AC-003 | a.test.js |';
  expect(criteriaProblem(box.project, plan)).toBeUndefined();
  box.write(archiveChange(flowOf(box.project, plan)));
  expect(box.read('.tack/specs/cart.md')).toBe(
    '\ufeff# Cart\r\n\r\nOurs.\r\n\r\n- AC-001: Sums.\r\n- AC-002: Rounds up.\r\n- AC-003: Takes codes.\r\n\r\nNotes.\r\n',
  );
  expect(box.read('.tack/specs/archive/f.md')).toContain('Was: Rounds down.\n- AC-009 (removed): Beeps.');
  expect(readSpecs(box.project).nextId).toBe('AC-010');
});

test('a spec whose lines end in CR alone is read, and stays so', () => {
  const box = sandbox({
    git: false,
    files: { '.tack/specs/cart.md': '# Cart\r\r- AC-001: Sums.\r- AC-002: Rounds.\r' },
  });
  expect(readSpecs(box.project).nextId).toBe('AC-003');
  box.write(archiveChange(flowOf(box.project, 'Spec: Cart\r\r- AC-001 (changed): Adds.\r- AC-003: Beeps.')));
  expect(box.read('.tack/specs/cart.md')).toBe('# Cart\r\r- AC-001: Adds.\r- AC-002: Rounds.\r- AC-003: Beeps.\r');
});

test('after any series of changes, the specs hold the latest text of each criterion in force', () => {
  const change = fc.tuple(
    fc.integer({ min: 1, max: 6 }),
    fc.option(fc.stringMatching(/^[a-z]{1,8}$/)),
    fc.constantFrom('a', '结账'),
  );
  const holds = (changes) => {
    const box = sandbox({ git: false });
    const expected = new Map();
    for (const [i, [number, text, spec]] of changes.entries()) {
      const id = `AC-00${number}`;
      const line = text === null ? `${id} (removed)` : `${id}${expected.has(id) ? ' (changed)' : ''}: ${text}`;
      box.write(archiveChange(flowOf(box.project, `Spec: ${spec}\n\n- ${line}`, `f${i}`)));
      if (text === null) expected.delete(id);
      else expected.set(id, text);
    }
    expect(
      readSpecs(box.project)
        .criteria.map(({ id, text }) => [id, text])
        .sort(),
    ).toEqual([...expected].sort());
  };
  fc.assert(fc.property(fc.array(change), holds), { seed: 11, numRuns: 60 });
});

test('spec check counts mentions in tests only, and reports a number that is used twice', () => {
  const box = shop({
    '.tack/specs/a.md': '- AC-001: a\n- AC-002: b\n- AC-003: c\n- AC-004: d\n',
    'tests/test_a.py': 'def test_ac_001(): mac_003 = "AC-0031"\n',
    'src/lib.rs': '#[test]\nfn it() {} // AC-002\n',
    'src/a.js': '// AC-003\n',
  });
  box.write({ 'a_test.go': 'func TestAC004(t *testing.T) {}\n', '.tack/specs/b.md': '- AC-001: again\n' });
  expect(box.json(['spec', 'check'])).toMatchObject({ untested: [{ id: 'AC-003', line: 3 }], duplicates: ['AC-001'] });
  expect(box.tack(['spec', 'check']).code).toBe(1);
});
