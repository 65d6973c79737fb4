import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../src/base/version.ts';
import { onSharedQueue, publish, startTack } from '../queue/machines.ts';
import { Postgres } from '../queue/postgres.ts';
import { sandbox } from '../support/index.ts';
import { withPlaceholders } from './placeholders.ts';
import { recordSample, SAMPLES, stamped } from './sample.ts';
import { PROJECT_FILES, queue, tour } from './tour.ts';

function save(name: string, text: string) {
  expect(text).not.toMatch(/\/tack-\w{6}\//);
  fs.mkdirSync(path.join(SAMPLES, VERSION), { recursive: true });
  // A release's sample is never written again.
  fs.writeFileSync(path.join(SAMPLES, VERSION, name), text, { flag: 'wx' });
}

const recording = test.runIf(process.env.TACK_RECORD_SAMPLE);

recording('records what this release stores on one machine', async () => {
  const box = sandbox({ files: PROJECT_FILES });
  await tour(box);
  const sample = recordSample(box).replaceAll(JSON.stringify(os.hostname()), '"first"');
  save('home.txt', sample.replace(/"secret":"\w+"/g, '"secret":"example"'));
});

recording('records what this release stores in PostgreSQL', async () => {
  const server = new Postgres();
  onTestFinished(() => server.remove());
  const url = server.newDatabase();
  const box = onSharedQueue(sandbox(), url);
  publish(box);
  const worker = startTack(box, 'worker', '--name', 'first');
  queue(box);
  worker.child.kill();
  await worker.done;
  const dump = server
    .run('pg_dump', '--no-owner', '--inserts', url)
    .replace(/^(?:--|\\(?:un)?restrict ).*\n|^\n/gm, '');
  save('postgres.sql', stamped(withPlaceholders(dump, box, [])));
});
