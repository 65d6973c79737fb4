import fs from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import * as is from '../../src/base/shape.ts';
import { readStored } from '../../src/base/stored.ts';
import { Agent } from '../hooks/agent.ts';
import { type Sandbox, sandbox } from '../support/index.ts';
import { filesUnder, RELEASES, restoreSample } from './sample.ts';
import { REFUSED } from './tour.ts';

const restored = () => restoreSample(sandbox({ git: false }), RELEASES.at(-1));
const agentIn = (box: Sandbox) => new Agent(box, { env: { TACK_ENGINE: 'off' } });

/** The same keys and lists all the way down, with each value at the bottom of another type. */
function retyped(value) {
  if (Array.isArray(value)) return value.length > 0 ? value.map(retyped) : [null];
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? 7 : 'x';
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, retyped(inner)]));
}

const DAMAGE = {
  'other types': (record) => ({ ...retyped(record), version: record.version }),
  'empty fields': (record) => ({
    ...Object.fromEntries(Object.keys(record).map((key) => [key, { a: [{}] }])),
    version: record.version,
  }),
};

function damage(box: Sandbox, pattern: RegExp, edit) {
  const files = filesUnder(box.data).filter((file) => pattern.test(file));
  expect(files, String(pattern)).not.toEqual([]);
  const whole = files.map((file) => fs.readFileSync(file, 'utf8'));
  for (const [i, file] of files.entries()) fs.writeFileSync(file, JSON.stringify(edit(JSON.parse(whole[i]))));
  return { files, mend: () => files.map((file, i) => fs.writeFileSync(file, whole[i])) };
}

test.each(Object.entries(DAMAGE))('a record with %s is set aside, or made again', (_, edit) => {
  const box = restored();
  const [event] = damage(box, /log\/queue-v1/, edit).files;
  expect([box.tack(['log']).code, fs.existsSync(`${event}.damaged`)]).toEqual([0, true]);
  const [evaluation] = /^\w+/.exec(fs.readdirSync(`${box.data}/evals`)[0]);
  for (const [pattern, line] of [
    [/installs\/user\.json$/, 'repair --yes --scope user'],
    [/trust\.json$/, 'memory list'],
    [/pack-consent\.json$/, 'sync --yes'],
    [/approvals\/refused/, 'allow'],
    [/steps\/2\.json$/, 'diff --list'],
    [/checkpoints.*state\.json$/, 'diff --list'],
    [/flows.*active\.json$/, 'flow status'],
    [/canvas.*session\.json$/, 'canvas end docs/gifts.md'],
    [/evals\//, `eval --resume ${evaluation}`],
  ] as const) {
    const { files, mend } = damage(box, pattern, edit);
    const texts = files.map((file) => fs.readFileSync(file, 'utf8'));
    const { stderr } = box.tack(line.split(' '));
    const named = files.findIndex((file) => stderr.includes(`${file}.damaged`));
    expect(named, `${line}: ${stderr}`).not.toBe(-1);
    expect(fs.readFileSync(`${files[named]}.damaged`, 'utf8')).toBe(texts[named]);
    mend();
  }
  for (const [pattern, line] of [
    [/progress\.json$|watch-v1/, 'instincts'],
    [/cache\/items-|packs\/[^/]+\/\w+\.json$/, 'sync --yes'],
    [/verifications/, 'flow report'],
  ] as const) {
    damage(box, pattern, edit);
    expect.soft(box.tack(line.split(' ')), line).toMatchObject({ code: 0 });
  }
});

test("a database's damaged row is named, or passed over where it only tells of the past", () => {
  const box = restored();
  box.tack(['log']);
  for (const [file, change, line, said] of [
    ['runs/runs.db', `runs SET data = json_remove(data, '$.spend')`, 'runs', /damaged: runs where seq = \d/],
    [
      'queue/queue.db',
      `tack_tasks SET job = json_remove(job, '$.allow')`,
      'task show 1',
      /damaged: tack_tasks where id = 1/,
    ],
    ['queue/queue.db', `tack_triggers SET data = json_set(data, '$.job', 1)`, 'cron list', /damaged: .*'cron:leap'/],
    ['log/events.db', `events SET detail = json_remove(detail, '$.hooks') WHERE id % 2`, 'log', /^$/],
    ['log/events.db', `events SET detail = '[]'`, 'instincts', /^$/],
    ['memory/sessions.db', `sessions SET summary = json_remove(summary, '$.requests')`, 'sessions', /^$/],
  ] as const) {
    const db = new DatabaseSync(`${box.data}/${file}`);
    db.exec(`UPDATE ${change}`);
    db.close();
    expect.soft(box.tack(line.split(' ')).stderr, line).toMatch(said);
  }
  expect(box.json(['daemon', 'repair', '--yes']).repaired).toHaveLength(2);
  for (const line of ['runs', 'task list', 'cron list']) expect(box.tack(line.split(' ')).code, line).toBe(0);
});

test('no guard or gate lets a call through because its record is damaged', () => {
  const box = restored();
  const edit = DAMAGE['other types'];
  damage(box, /runnables\.json$/, edit);
  expect(agentIn(box).shell('ls forbidden').reason).toContain('Not that one');

  damage(box, /flows.*active\.json$/, edit);
  expect(agentIn(box).shell('git commit -am Early').reason).toMatch(/active\.json\.damaged.*tell the user/);

  damage(box, /approvals\/granted|trust\.json$/, edit);
  const agent = Object.assign(new Agent(box, { harness: 'gemini', env: { TACK_ENGINE: 'off' } }), { session: 'odd' });
  const isRefused = () => /hooks\.skip/.test(agent.shell(REFUSED[0]).reason);
  expect(isRefused()).toBe(true);

  const state = `${box.data}/conversations/v1/odd.log`;
  const keys = [...fs.readFileSync(state, 'utf8').matchAll(/^(".*?")\t/gm)].map(([, key]) => key);
  const lines = [...keys, '"context:"', '"late-warning"', '"loop-detection"'].map((key) => `\n${key}\t{"toString":1}`);
  fs.appendFileSync(state, lines.join(''));
  expect(isRefused()).toBe(true);
});

test('a second damaged record does not replace the first', () => {
  const box = sandbox({ git: false });
  for (const text of ['{"version":1,"a":1}', '{"a":"no version"}']) {
    box.write({ 'r.json': text });
    expect(() => readStored(box.path('r.json'), 1, is.record({ a: is.string }))).toThrow('set aside');
  }
  expect([box.read('r.json.damaged'), box.read('r.json.2.damaged')]).toEqual([
    '{"version":1,"a":1}',
    '{"a":"no version"}',
  ]);
});
