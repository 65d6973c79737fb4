import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chooseStep, latestStep, withHistory } from '../../src/checkpoints/history.ts';
import { storeFolder } from '../../src/checkpoints/store.ts';
import { applyUndo } from '../../src/checkpoints/undo.ts';
import { planUndo } from '../../src/checkpoints/undo-plan.ts';
import { fakeSecret } from '../safety/fake-secrets.ts';
import { sandbox } from '../support/index.ts';
import { Conversation } from './support.ts';

const remove = (box, file: string) => fs.rmSync(box.path(file), { recursive: true, force: true });

async function expectRoundTrip(box, effect: () => void) {
  const before = box.snapshot();
  await new Conversation(box).turn('Work', effect);
  expect(box.snapshot()).not.toEqual(before);
  expect(box.json(['undo', '--yes'])).toMatchObject({ applied: true, conflicts: [] });
  expect(box.snapshot()).toEqual(before);
}

describe('a restore is exact', () => {
  test.each([true, false])('for bytes, modes, links and odd names (git: %s)', async (git) => {
    const files = {
      '.gitattributes': '* text=auto eol=lf ident\n*.txt working-tree-encoding=UTF-16\n',
      'crlf.md': '\ufeffone\r\ntwo $Id$\n',
      'latin.bin': Buffer.from([0xff, 0xfe, 0, 0x0d, 0x0a]),
      '文档/说 明.md': '你好',
      '-dash\n"line".md': 'x',
      ':(top)*.md': 'y',
      'run.sh': 'echo',
      'private.cfg': 'p',
      'chmod.cfg': 'c',
      'becomes-folder': 'f',
      'becomes-file/a': 'a',
      'becomes-link/a': 'a',
    };
    const box = sandbox({ git, files, project: '我的 app' });
    box.write({ 'utf8.txt': 'not UTF-16' });
    fs.chmodSync(box.path('run.sh'), 0o755);
    fs.chmodSync(box.path('private.cfg'), 0o600);
    fs.symlinkSync('nowhere', box.path('link'));
    await expectRoundTrip(box, () => {
      for (const file of [...Object.keys(files), 'link', 'utf8.txt', 'becomes-file', 'becomes-link']) {
        if (file !== 'chmod.cfg') remove(box, file);
      }
      box.write({ 'becomes-folder/a': 'b', 'becomes-file': 'b', link: 'a file', 'crlf.md': 'one\n' });
      fs.symlinkSync('becomes-folder', box.path('becomes-link'));
      fs.chmodSync(box.path('chmod.cfg'), 0o700);
    });
  });

  test('for nested repositories, and files tracked in spite of an ignore rule', async () => {
    const box = sandbox({ files: { '.gitignore': '*.lock\n', 'a.lock': 'a' } });
    box.git('add', '-f', 'a.lock');
    box.write({ 'lib/a.txt': 'a', 'lib/inner/b.txt': 'b' });
    for (const folder of ['lib', 'lib/inner']) box.git('init', '-q', folder);
    await expectRoundTrip(box, () => box.write({ 'a.lock': 'A', 'lib/a.txt': 'A', 'lib/inner/b.txt': 'B' }));
    await expectRoundTrip(box, () => remove(box, 'a.lock'));
    await expectRoundTrip(box, () => box.write({ 'a.lock': 'again' }));
  });

  test('for hundreds of files in a moved folder', async () => {
    const box = sandbox({ files: Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`a/${i}.txt`, `${i}`])) });
    await expectRoundTrip(box, () => fs.renameSync(box.path('a'), box.path('b')));
  });

  test('for any turn, and so is undoing the undo', async () => {
    const box = sandbox({ git: false });
    const agent = new Conversation(box);
    const name = fc.constantFrom('a', 'b', 'a/x', 'a/x/y', 'b/x', '中');
    const action = fc.record({
      name,
      kind: fc.constantFrom('file', 'script', 'link', 'remove'),
      bytes: fc.uint8Array(),
    });
    const act = ({ name, kind, bytes }) => {
      for (let folder = path.dirname(name); folder !== '.'; folder = path.dirname(folder)) {
        if (!fs.existsSync(box.path(folder)) || !fs.statSync(box.path(folder)).isDirectory()) {
          try {
            remove(box, folder);
          } catch {}
        }
      }
      fs.mkdirSync(path.dirname(box.path(name)), { recursive: true });
      remove(box, name);
      if (kind === 'link') fs.symlinkSync('nowhere', box.path(name));
      else if (kind !== 'remove') fs.writeFileSync(box.path(name), bytes, { mode: kind === 'file' ? 0o644 : 0o750 });
    };
    const files = () => Object.entries(box.snapshot()).filter(([, entry]) => entry !== 'folder');
    const undo = (id: number) =>
      withHistory(box.host, async (store) => {
        const step = chooseStep(store, id);
        return applyUndo(store, step, (await planUndo(store, step.changes, false)).changes, false);
      });
    const property = fc.asyncProperty(fc.array(action, { minLength: 1, maxLength: 5 }), async (actions) => {
      const before = files();
      await agent.turn('Work', () => actions.forEach(act));
      const after = files();
      if (JSON.stringify(before) === JSON.stringify(after)) return;
      const undoId = await undo(await withHistory(box.host, async (store) => latestStep(store, () => true).id));
      expect(files()).toEqual(before);
      await undo(undoId);
      expect(files()).toEqual(after);
    });
    await fc.assert(property, { seed: 4, numRuns: 15, endOnFailure: true });
  });
});

describe('the repository', () => {
  test('is not written to, and none of its programs run', async () => {
    const box = sandbox({ files: { '.gitattributes': '* filter=spy diff=spy merge=spy\n', 'a.txt': 'a\n' } });
    const spy = box.path('~/spy');
    fs.writeFileSync(spy, `#!/bin/sh\ntouch ${spy}.ran\ncat\n`, { mode: 0o755 });
    const keys = 'filter.spy.clean filter.spy.smudge diff.spy.textconv diff.external merge.spy.driver core.fsmonitor';
    for (const key of keys.split(' ')) for (const scope of ['--local', '--global']) box.git('config', scope, key, spy);
    fs.symlinkSync(spy, box.path('.git/hooks/post-index-change'));
    const before = box.snapshot(box.path('.git'));
    const env = { GIT_INDEX_FILE: box.path('.git/index'), GIT_DIR: box.path('.git'), GIT_EXTERNAL_DIFF: spy };
    await new Conversation(box, { ...env, TACK_HOOK_PROFILE: 'minimal' }).turn('Work', () =>
      box.write({ 'a.txt': 'b\n' }),
    );
    expect(box.json(['diff'], { env }).patch).toContain('+b');
    box.json(['undo', '--yes'], { env });
    expect([box.read('a.txt'), box.exists('~/spy.ran')]).toEqual(['a\n', false]);
    expect(box.snapshot(box.path('.git'))).toEqual(before);
  });

  test('may be deleted whole, and the files still come back', async () => {
    const box = sandbox({ files: { 'a.txt': 'a' } });
    await expectRoundTrip(box, () => {
      for (const name of ['.git', 'a.txt']) remove(box, name);
    });
  });
});

describe('what is not in a checkpoint', () => {
  test("is ignored by the project's, the clone's or the user's rules", async () => {
    const box = sandbox({ files: { '.gitignore': 'a\n', '~/.config/git/ignore': 'b\n' } });
    box.write({ '.git/info/exclude': 'c\n' });
    await new Conversation(box).turn('Work', () =>
      box.write({ a: '', b: '', c: '', d: '', 'node_modules/x/i.js': '' }),
    );
    expect(box.json(['diff']).files).toMatchObject([{ path: 'd' }]);
  });

  test('is never removed by an undo, though the turn stopped ignoring it or moved it in', async () => {
    const box = sandbox({ files: { '.gitignore': '.env\n', '.env': 'A=1\n', '~/only-copy.txt': 'precious' } });
    await new Conversation(box).turn('Work', () => {
      remove(box, '.gitignore');
      fs.renameSync(box.path('~/only-copy.txt'), box.path('only-copy.txt'));
    });
    expect(box.json(['undo', '--yes'])).toMatchObject({ files: [{ path: '.gitignore' }], unsaved: ['only-copy.txt'] });
    expect([box.read('.env'), box.read('only-copy.txt')]).toEqual(['A=1\n', 'precious']);
  });

  test('is named when it is too large; a file that grew too large is still restored', async () => {
    const big = 'x'.repeat(20_000);
    const files = { '~/.config/tack/tack.toml': '[checkpoints]\nmax_file_mb = 0.01\n', big, grows: 'small' };
    const box = sandbox({ files });
    await new Conversation(box).turn('Work', () => box.write({ big: 'shrunk', grows: big }));
    expect(box.json(['undo', '--yes']).unsaved).toEqual(['big']);
    expect([box.read('big'), box.read('grows')]).toEqual(['shrunk', 'small']);
  });

  test('is the home folder, or a tree over the cap, which is said once', async () => {
    const box = sandbox({ files: { '~/.config/tack/tack.toml': '[checkpoints]\nmax_store_mb = 0.01\n' } });
    const agent = new Conversation(box);
    await agent.send('UserPromptSubmit', { prompt: 'Hello', cwd: box.home });
    expect(box.exists(`${box.data}/checkpoints`)).toBe(false);
    box.write({ big: 'x'.repeat(20_000) });
    await agent.prompt('Work');
    expect((await agent.write('a.txt', 'a')).notice).toContain('too large for a checkpoint');
    await agent.prompt('More');
    expect(await agent.write('b.txt', 'b')).toEqual({});
  });
});

describe('the store', () => {
  test('is private, and shows no secret', async () => {
    const box = sandbox();
    const key = fakeSecret('github');
    await new Conversation(box).turn(`Use ${key}`, () => box.write({ '.env': 'PIN=8642\n', 'a.txt': `${key}\n` }));
    const { stdout } = box.tack(['diff']);
    expect(stdout).toContain('.env may hold secrets');
    expect(stdout).not.toMatch(new RegExp(`8642|${key}`));
    expect(fs.statSync(storeFolder(box.host, box.project)).mode & 0o077).toBe(0);
  });

  test('stays under its cap by dropping the oldest steps', async () => {
    const box = sandbox({ files: { '~/.config/tack/tack.toml': '[checkpoints]\nmax_store_mb = 1\n' } });
    const agent = new Conversation(box);
    const versions = Array.from({ length: 9 }, () => randomBytes(200_000));
    for (const data of versions) await agent.turn('Work', () => box.write({ data }));
    const { steps } = box.json(['diff', '--list']);
    expect(steps[0].id).toBeGreaterThan(1);
    const objects = box.run('du', ['-sk', path.join(storeFolder(box.host, box.project), 'git/objects')]).stdout;
    expect(Number.parseInt(objects, 10)).toBeLessThan(1200);
    for (const _ of steps) expect(box.json(['undo', '--yes']).applied).toBe(true);
    expect(fs.readFileSync(box.path('data')).equals(versions[steps[0].id - 2])).toBe(true);
  });

  test('forgets old steps and unused trees', async () => {
    const box = sandbox({ files: { '~/other/a.txt': 'a' } });
    const agent = new Conversation(box);
    await agent.send('SessionStart', { cwd: box.path('~/other') });
    await agent.turn('Old', () => box.write({ 'a.txt': 'a' }));
    expect(fs.readdirSync(`${box.data}/checkpoints`)).toHaveLength(2);
    const later = { ...box.host, now: () => Date.now() + 40 * 24 * 3600_000 };
    Object.defineProperty(box, 'host', { value: later });
    await agent.turn('Nothing', () => {});
    expect(box.json(['diff', '--list']).steps).toEqual([]);
    expect(fs.readdirSync(`${box.data}/checkpoints`)).toHaveLength(1);
  });

  test("recovers from a killed process's lock and a damaged index", async () => {
    const box = sandbox({ files: { 'a.txt': 'a' } });
    await new Conversation(box).turn('First', () => box.write({ 'a.txt': 'b' }));
    const git = path.join(storeFolder(box.host, box.project), 'git');
    box.write({ [`${git}/index.lock`]: '', [`${git}/index`]: 'damaged' });
    await expectRoundTrip(box, () => box.write({ 'a.txt': 'c' }));
  });
});

test('a damaged older step does not keep the latest from being undone', async () => {
  const box = sandbox();
  const agent = new Conversation(box);
  for (const name of ['first', 'second']) await agent.turn(name, () => box.write({ [name]: name }));
  fs.writeFileSync(path.join(storeFolder(box.host, box.project), 'steps/1.json'), '{');
  expect(box.json(['undo', '--yes'])).toMatchObject({ applied: true, step: { label: 'second' } });
  expect(box.json(['diff', '--list']).error.message).toMatch(/damaged/);
});

test('scratch files go after a command, with those that a killed one left', async () => {
  const box = sandbox();
  await new Conversation(box).turn('Work', () => box.write({ a: 'a' }));
  const scratch = path.join(storeFolder(box.host, box.project), 'scratch');
  box.write({ [`${scratch}/index`]: '', [`${scratch}/blobs/one`]: '' });
  expect(box.json(['undo', '--dry-run']).files).toMatchObject([{ path: 'a' }]);
  expect(fs.readdirSync(scratch)).toEqual([]);
});
