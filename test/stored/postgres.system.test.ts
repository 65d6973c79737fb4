import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ok } from '../packs/support.ts';
import { onSharedQueue, publish, startTack } from '../queue/machines.ts';
import { Postgres } from '../queue/postgres.ts';
import { ended } from '../queue/support.ts';
import { sandbox } from '../support/index.ts';
import { RELEASES, readRecording, SAMPLES } from './sample.ts';

test.each(RELEASES)('the shared queue of %s goes on, and a newer one is refused', async (release) => {
  const server = new Postgres();
  onTestFinished(() => server.remove());
  const url = server.newDatabase();
  const sql = (text: string) => server.run('psql', '-qAt', '-v', 'ON_ERROR_STOP=1', '-c', text, url);
  const box = onSharedQueue(sandbox(), url);
  publish(box);
  const { text, recent } = readRecording(box, path.join(SAMPLES, release, 'postgres.sql'));
  sql(recent(text));

  expect(box.tack(['task', 'show', '1', '--log']).stdout).toContain('Counted 3 rows');
  expect(box.tack(['cron', 'list']).stdout).toMatch(/leap.*Sum up the commits/);
  ok(box.tack(['cron', 'remove', 'leap', '--yes']));
  ok(box.tack(['daemon', 'resume']));
  const worker = startTack(box, 'worker');
  const last = await ended(box, 3).finally(() => worker.child.kill());
  await worker.done;
  expect(last).toMatchObject({ state: 'succeeded', result: 'Second' });

  sql('UPDATE tack_version SET version = 99');
  expect(box.tack(['task', 'add', '--shell', 'true', '--yes']).stderr).toMatch(/newer tackroom.*Upgrade/s);
  expect(sql('SELECT version, (SELECT count(*) FROM tack_tasks) FROM tack_version')).toBe('99|3\n');
});
