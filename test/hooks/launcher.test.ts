import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hookCommand } from '../../src/hooks/launcher.ts';
import { sandbox } from '../support/index.ts';

const SHELLS = ['/bin/sh', '/bin/bash', '/bin/bash --posix', '/bin/zsh'].filter((line) =>
  fs.existsSync(line.split(' ')[0]),
);

function installed() {
  const box = sandbox();
  box.env.TACK_ENGINE = 'off';
  box.tack(['setup', '--yes', '--target', 'claude', '--profile', 'none', '--with', 'hooks']);
  const file = `${box.data}/hook.sh`;
  return { box, file, whole: box.read(file) };
}

test.for(SHELLS)('in %s, a launcher that is cut short hands the event to `tack hook` once', (line) => {
  const [shell, ...flags] = line.split(' ');
  const { box, file, whole } = installed();
  fs.rmSync(`${box.bin}/tack`);
  fs.writeFileSync(`${box.bin}/tack`, '#!/bin/sh\necho "$* $(cat)"; exit $CODE\n', { mode: 0o755 });
  const send = (harness, CODE) =>
    box.run(shell, [...flags, '-c', hookCommand(harness, { platform: 'linux' })], { input: 'event', env: { CODE } });
  for (let length = whole.indexOf('\n'); length < whole.length - 2; length += 37) {
    box.write({ [file]: whole.slice(0, length) });
    expect(send('claude', '1'), `${length} bytes`).toMatchObject({
      code: 0,
      stdout: 'hook claude event\n',
      stderr: expect.stringContaining('`tack repair`'),
    });
  }
  expect(send('kimi', '2')).toMatchObject({ code: 2, stdout: 'hook kimi event\n' });
});

test('repair says that it rewrites a damaged launcher', () => {
  const { box, file, whole } = installed();
  fs.truncateSync(file, 1000);
  expect(box.tack(['repair', '--dry-run']).stdout).toContain('Would rewrite the hook launcher');
  const { stdout } = box.tack(['repair', '--yes']);
  expect(stdout).toContain('Rewrote the hook launcher');
  expect(stdout).not.toContain('Nothing to change');
  expect(box.read(file)).toBe(whole);
  expect(box.tack(['repair', '--yes']).stdout).toContain('Nothing to change');
});
