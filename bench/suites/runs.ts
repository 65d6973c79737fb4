import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { database, execute } from '../../src/runs/database.ts';
import { countRuns, getRun, readEvents } from '../../src/runs/store.ts';
import { task, withStandIn } from '../../test/runs/project.ts';
import { Sandbox, TACK } from '../../test/support/sandbox.ts';
import { interleave, percentile, report, succeeded } from '../measure.ts';

const AT_ONCE = 50;
const PAST_RUNS = 10_000;
const IDLE_SECONDS = 6;

function project(sourceFiles: number) {
  const sources = Array.from({ length: sourceFiles }, (_, i) => [
    `src/part${i % 100}/file${i}.ts`,
    `export const n = ${i};\n`,
  ]);
  const box = withStandIn(new Sandbox({ files: Object.fromEntries(sources) }));
  box.write({ '~/.config/tack/tack.toml': `[runs]\nconcurrency = ${AT_ONCE}\n` });
  return box;
}

/** From typing the command until the agent's program starts, which here only notes the time. */
async function addedToStart(sourceFiles: number, { cold = false, gitAlone = false } = {}) {
  const box = project(sourceFiles);
  try {
    fs.writeFileSync(`${box.bin}/claude`, '#!/bin/sh\n: > "$HOME/started"\n');
    const times = [];
    for (let round = 0; round < 4; round++) {
      if (cold) box.tack(['daemon', 'stop']);
      const from = Date.now();
      if (gitAlone) box.git('worktree', 'add', '-q', '--detach', `${box.root}/plain${round}`);
      else box.tack(['run', 'Start', '--wait']);
      times.push((gitAlone ? Date.now() : fs.statSync(box.path('~/started')).mtimeMs) - from);
    }
    return percentile(times.slice(1), 0.5);
  } finally {
    box.remove();
  }
}

/** Reads /proc, so it is for Linux. */
async function underLoad(box: Sandbox) {
  const { pid } = box.json(['daemon', 'start']);
  const cpuMs = () => {
    const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return 10 * (Number(fields[11]) + Number(fields[12]));
  };
  const chatter = Array.from({ length: 20 }, () => [{ say: `{now} ${'word '.repeat(200)}` }, { sleep: 250 }]).flat();
  const prompt = task([{ until: box.path('~/go') }, { write: 'new.txt' }, ...chatter]);
  const starting = Array.from(
    { length: AT_ONCE },
    () => box.start(process.execPath, [TACK, 'run', prompt, '--json']).done,
  );
  const ids = (await Promise.all(starting)).map((result) => JSON.parse(succeeded(result).stdout).id);
  while (countRuns(box.host).queued || countRuns(box.host).starting) await sleep(200);
  const atOnce = countRuns(box.host).running;
  box.write({ '~/go': '' });
  while (countRuns(box.host).running) await sleep(200);
  const failed = ids.map((id) => getRun(box.host, id)).find(({ state }) => state !== 'succeeded');
  if (failed) throw new Error(`A run ended as ${failed.state}: ${failed.reason}`);
  const lags = ids
    .flatMap((id) => readEvents(box.host, id).filter(({ kind }) => kind === 'text'))
    .map(({ at, text }) => at - Number.parseInt(text, 10));
  const peakKb = /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
  await sleep(1200);
  const before = cpuMs();
  await sleep(IDLE_SECONDS * 1000);
  const rows = {
    'Agents at work at once': atOnce,
    'Peak memory, MB': Math.round(Number(peakKb) / 1024),
    'From an agent to the store, median ms': percentile(lags, 0.5),
    'The same, 95th percentile': percentile(lags, 0.95),
    'Idle afterwards, % of a core': ((cpuMs() - before) / IDLE_SECONDS / 10).toFixed(2),
  };
  console.log('\n| The daemon | |\n| --- | --- |');
  for (const [name, value] of Object.entries(rows)) console.log(`| ${name} | ${value} |`);
  return ids[0];
}

function withLongHistory(box: Sandbox, id: string) {
  database(box.host).exec('BEGIN');
  for (let i = 0; i < PAST_RUNS; i++) {
    const copy = `past${i}`;
    execute(
      box.host,
      `INSERT INTO runs (id, data) SELECT ?, json_set(data, '$.id', ?) FROM runs WHERE id = ?`,
      copy,
      copy,
      id,
    );
    execute(
      box.host,
      'INSERT INTO spend SELECT ?, model, at, input, cached, output, costUsd, estimated FROM spend WHERE run = ?',
      copy,
      id,
    );
  }
  database(box.host).exec('COMMIT');
  const command =
    (...args: string[]) =>
    () =>
      succeeded(box.tack(args));
  return interleave(
    {
      'bare Node': () => box.run('node', ['-e', '']),
      'tack runs': command('runs'),
      'tack runs logs': command('runs', 'logs', id),
      'tack runs diff': command('runs', 'diff', id),
      'tack cost': command('cost'),
    },
    5,
  );
}

export default async function runs() {
  report('Added to starting an agent', {
    '200 files': await addedToStart(200),
    '200 files, starting the daemon too': await addedToStart(200, { cold: true }),
    '2,000 files': await addedToStart(2000),
    'Of that, `git worktree add`': await addedToStart(2000, { gitAlone: true }),
  });
  const box = project(20);
  try {
    report('With 10,000 past runs', await withLongHistory(box, await underLoad(box)), 'bare Node');
  } finally {
    box.remove();
  }
}
