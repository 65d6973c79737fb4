import fs from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { Agent } from '../hooks/agent.ts';
import { ok } from '../packs/support.ts';
import { type Sandbox, sandbox } from '../support/index.ts';
import { filesUnder, RELEASES, restoreSample } from './sample.ts';

/** Each stored file, and a command that has to read it. */
const RECORDS = [
  [/installs\/user\.json$/, 'repair --yes --scope user'],
  [/trust\.json$/, 'memory list'],
  [/pack-consent\.json$/, 'sync --yes'],
  [/approvals\/refused/, 'allow'],
  [/steps\/2\.json$/, 'diff --list'],
  [/flows.*active\.json$/, 'flow report'],
] as const;
const DATABASES = [
  [/runs\.db$/, 'runs'],
  [/queue\.db$/, 'task list'],
] as const;
const REPLACEABLE = [
  [/events\.db$/, 'log'],
  [/sessions\.db$/, 'sessions'],
] as const;
const OTHERS = [
  [/app\/tack\.toml$/, 'sync --yes'],
  [/app\/tack\.lock$/, 'sync --yes'],
  [/installs\/\w{16}\.json$/, 'uninstall --yes'],
  [/checkpoints.*state\.json$/, 'undo 2 --yes'],
  [/canvas.*session\.json$/, 'canvas end docs/gifts.md'],
  [/baseline\.json$/, 'scan ../risky --baseline ../risky/baseline.json'],
  [/app\/\.tack\/specs\/checkout\.md$/, 'spec list'],
  [/progress\.json$/, 'instincts'],
  [/pnpm-not-npm/, 'instincts'],
  [/memory\/user\/notes/, 'memory search Redis'],
] as const;

const restored = () => restoreSample(sandbox({ git: false }), RELEASES.at(-1));

/** Changes the matching files, and returns their new bytes by name. */
function change(box: Sandbox, pattern: RegExp, edit: (file: string) => void) {
  const files = filesUnder(box.home).filter((file) => pattern.test(file));
  expect(files, String(pattern)).not.toEqual([]);
  for (const file of files) edit(file);
  return files.map((file) => [file, fs.readFileSync(file)] as const);
}

const cutShort = (file: string) => fs.truncateSync(file, Math.floor(fs.statSync(file).size / 2));

function fromTheFuture(file: string) {
  if (file.endsWith('.db')) {
    const db = new DatabaseSync(file);
    db.exec('PRAGMA user_version = 99');
    db.close();
  } else
    fs.writeFileSync(
      file,
      fs.readFileSync(file, 'utf8').replace(/((?:version|tack_spec)"? ?[:=] ?|memory\.v)1\b/g, '$199'),
    );
}

test('a format that is newer than the code is named, with the way on, and is left as it is', () => {
  const box = restored();
  for (const [pattern, line] of [...RECORDS, ...DATABASES, ...REPLACEABLE, ...OTHERS]) {
    const originals = change(box, pattern, () => {});
    const newer = change(box, pattern, fromTheFuture);
    const { stderr } = box.tack(line.split(' '));
    expect.soft(stderr, line).toMatch(/(?:version 99|v99|newer tackroom).*[Uu]pgrade tackroom/s);
    expect
      .soft(
        newer.some(([file]) => stderr.includes(file)),
        `${line}: ${stderr}`,
      )
      .toBe(true);
    for (const [file, bytes] of newer) expect.soft(fs.readFileSync(file).equals(bytes), file).toBe(true);
    for (const [file, bytes] of originals) fs.writeFileSync(file, bytes);
  }
});

test('a damaged record is reported and kept, and the next run works', () => {
  const box = restored();
  for (const [pattern, line] of [...RECORDS, ...REPLACEABLE]) {
    const [[file, whole]] = change(box, pattern, () => {});
    const [[, bytes]] = change(box, pattern, cutShort);
    const { stderr } = box.tack(line.split(' '));
    expect(stderr, line).toContain(`${file}.damaged`);
    expect(fs.readFileSync(`${file}.damaged`).equals(bytes), file).toBe(true);
    ok(box.tack(line.split(' ')));
    if (file.endsWith('trust.json')) fs.writeFileSync(file, whole);
  }
});

test.each(['null', '[]', '{}', '{"version":1}'])('a record that is only %s counts as damaged', (text) => {
  const box = restored();
  const [[file]] = change(box, /installs\/user\.json$/, (ledger) => fs.writeFileSync(ledger, text));
  expect(box.tack(['repair', '--yes', '--scope', 'user']).stderr).toContain(`${file}.damaged`);
});

test('damaged runs and tasks are never replaced unasked, and the doctor finds them', () => {
  const box = restored();
  for (const [pattern, line] of DATABASES) {
    const [[file, bytes]] = change(box, pattern, cutShort);
    expect(box.tack(line.split(' '))).toMatchObject({ code: 1, stderr: expect.stringContaining(`${file} is damaged`) });
    expect(box.tack(['doctor']).stdout).toMatch(new RegExp(`${file} is damaged.*tack daemon repair`, 's'));
    expect(fs.readFileSync(file).equals(bytes)).toBe(true);
    ok(box.tack(['daemon', 'repair', '--yes']));
    ok(box.tack(line.split(' ')));
  }
});

test('checkpoints outlive the loss of their state, and new ones do not take their place', () => {
  const box = restored();
  change(box, /checkpoints.*(?:state\.json|HEAD)$/, (file) => fs.truncateSync(file));
  expect(box.tack(['diff']).stderr).toContain('state.json.damaged');
  for (const name of ['a.md', 'b.md']) {
    const agent = new Agent(box, { env: { TACK_ENGINE: 'off' } });
    agent.write(name, 'New\n');
    agent.stop(true);
  }
  ok(box.tack(['undo', '2', '--yes']));
  expect(['rates.txt', 'a.md', 'b.md'].map((file) => box.exists(file))).toEqual([false, true, true]);
});
