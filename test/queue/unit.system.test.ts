import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serviceUnit } from '../../src/queue/unit.ts';
import { REPO, sandbox } from '../support/index.ts';
import { ended, json, until } from './support.ts';

const HOME = `我的 100% $HOME & <it's> "home"`;

/** A copy of the package in the home, which a test may upgrade. */
function installIn(box) {
  const cli = box.path('~/lib/dist/cli/tack.cjs');
  fs.cpSync(path.join(REPO, 'dist'), box.path('~/lib/dist'), { recursive: true });
  for (const name of ['node_modules', 'catalog']) fs.symlinkSync(path.join(REPO, name), box.path(`~/lib/${name}`));
  return { cli, upgrade: () => fs.utimesSync(cli, new Date(), new Date()) };
}

/** Starts the daemon as a service manager would: with the unit's words and variables, and only HOME besides. */
async function expectServes(box, [program, ...args]: string[], env: object) {
  const none = Object.fromEntries(Object.keys(box.env).map((name) => [name, undefined]));
  const daemon = box.start(program, args, { env: { ...none, HOME: box.home, ...env }, cwd: '/' });
  onTestFinished(() => void daemon.child.kill());
  await until(() => daemon.output.stdout.includes('daemon started') || daemon.child.exitCode !== null);
  expect((await json(box, ['daemon', 'status'])).pid, daemon.output.stderr).toBe(daemon.child.pid);
  box.write({ '~/.config/tack/daemon.env': 'WORD=你好\n' });
  await json(box, ['task', 'add', '--shell', 'echo $WORD; tack --version', '--env', 'WORD']);
  expect((await ended(box, 1)).result).toMatch(/^你好\n\d/);
  return daemon;
}

test('systemd accepts the unit, and what it reads there runs tasks and asks for a restart after an upgrade', async () => {
  const box = sandbox({ home: HOME, git: false });
  const { cli, upgrade } = installIn(box);
  const { file } = JSON.parse(box.run(process.execPath, [cli, 'daemon', 'install', '--json']).stdout);
  expect(box.tack(['doctor']).stdout).toContain('starts another Node or tackroom');
  const verify = (env = {}) =>
    box.run('systemd-analyze', ['--user', 'verify', file], { env: { XDG_RUNTIME_DIR: box.env.TMPDIR, ...env } });
  const { code, stderr } = verify();
  expect([code, stderr.match(/.*tackroom.*/g)]).toEqual([0, null]);

  const dump = verify({ SYSTEMD_LOG_LEVEL: 'debug' }).stdout;
  const env = Object.fromEntries([...dump.matchAll(/^\s*Environment: (\w+)=(.*)$/gm)].map((found) => found.slice(1)));
  // The dump is in the shell's quoting, and from before systemd turns `$$` into `$`.
  const printed = box.run('sh', ['-c', `printf '%s\\n' ${/Command Line: (.*)/.exec(dump)[1]}`]).stdout;
  const words = printed.trim().replaceAll('$$', '$').split('\n');
  expect(words).toContain(cli);
  const daemon = await expectServes(box, words, env);
  upgrade();
  expect((await daemon.done).code).toBe(75);
});

test('a property list parser reads the launchd unit, and what it reads there runs tasks', async () => {
  const box = sandbox({ home: HOME, git: false });
  const read = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  const { text } = serviceUnit({ ...box.host, platform: 'darwin' });
  const unit = JSON.parse(box.run('python3', ['-c', read], { input: text }).stdout);
  expect(unit).toMatchObject({
    KeepAlive: { SuccessfulExit: false },
    StandardOutPath: `${box.data}/daemon/daemon.log`,
  });
  const daemon = await expectServes(box, unit.ProgramArguments, unit.EnvironmentVariables);
  daemon.child.kill('SIGTERM');
  expect((await daemon.done).code).toBe(0);
});

test('after an upgrade, a daemon in the background finishes its task and is then replaced', async () => {
  const box = sandbox({ git: false });
  const { cli, upgrade } = installIn(box);
  const { pid } = JSON.parse(box.run(process.execPath, [cli, 'daemon', 'start', '--json']).stdout);
  await json(box, ['task', 'add', '--shell', 'touch begun; until test -f go; do sleep 0.1; done']);
  await until(() => box.exists('begun'));
  upgrade();
  expect(box.tack(['daemon', 'status']).stdout).toContain('was upgraded');
  expect(box.tack(['daemon', 'stop', '--dry-run']).stdout).toContain('its 1 task');
  box.write({ go: '' });
  expect(await ended(box, 1)).toMatchObject({ state: 'succeeded', attempts: 1 });
  await until(async () => {
    const now = await json(box, ['daemon', 'status']);
    return now.running && now.pid !== pid && !now.onDemand && !now.outdated;
  }, 500);
});
