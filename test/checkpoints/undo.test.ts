import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, startEngine } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';
import { Conversation, lines, tick } from './support.ts';

const paths = (result) => result.files.map(({ path }) => path);

describe('a turn', () => {
  test.each(['one-shot', 'resident'])('is shown, undone and redone through the %s hook', async (mode) => {
    const box = sandbox({ files: { 'a.txt': 'one\n', 'old.txt': 'old\n' } });
    if (mode === 'resident') await startEngine(box);
    box.write({ 'draft.txt': 'untracked\n' });
    const before = box.snapshot();
    const agent = new Agent(box);
    agent.start();
    agent.prompt('Tidy up');
    agent.write('new/deep/b.txt', 'new\n'.repeat(600));
    const call = agent.toolPayload('PreToolUse', 'Bash', { command: './tidy' });
    agent.send(call);
    box.write({ 'a.txt': 'two\n' });
    for (const file of ['old.txt', 'draft.txt']) fs.rmSync(box.path(file));
    agent.send({ ...call, hook_event_name: 'PostToolUse', tool_response: {} });
    agent.stop();
    const after = box.snapshot();

    expect(box.tack(['diff']).stdout).toMatch(/Turn 1 .*Tidy up[\s\S]*deleted +draft.txt[\s\S]*-one\n\+two/);
    expect(box.tack(['undo']).code).toBe(2);
    expect(box.tack(['undo', '--dry-run']).stdout).toMatch(/-two\n\+one.*-new\n… and 10\d more lines\ndiff/s);
    expect(box.snapshot()).toEqual(after);
    const { undoId } = box.json(['undo', '--yes']);
    expect(box.snapshot()).toEqual(before);
    expect(box.tack(['undo', '--yes']).stderr).toContain('no turn to undo');
    box.json(['undo', String(undoId), '--yes']);
    expect(box.snapshot()).toEqual(after);
    expect(box.json(['diff']).step.id).toBe(1);
  });

  test('asks a person after the preview', async () => {
    const box = sandbox({ files: { 'a.txt': 'one\n' } });
    await new Conversation(box).turn('Edit', () => box.write({ 'a.txt': 'two\n' }));
    await box.tackAsHuman(['undo'], [[/revert[\s\S]*Undo this in 1 file/, 'n']]);
    expect(box.read('a.txt')).toBe('two\n');
    await box.tackAsHuman(['undo'], [[/Undo this/, 'y']]);
    expect(box.read('a.txt')).toBe('one\n');
  });

  test('is taken back alone, and repeated undos walk back', async () => {
    const box = sandbox({ files: { 'a.txt': lines(30) } });
    const agent = new Conversation(box);
    await agent.turn('First', () => box.write({ 'a.txt': lines(30, { 2: 'first' }) }));
    box.write({ 'a.txt': lines(30, { 2: 'first', 10: 'mine' }), 'mine.txt': 'mine\n' });
    await agent.turn('Second', () => box.write({ 'a.txt': lines(30, { 2: 'first', 10: 'mine', 20: 'second' }) }));
    await agent.turn('Just a question', () => {});
    expect(box.json(['diff', '--list']).steps).toMatchObject([
      { id: 1, label: 'First', files: ['a.txt'] },
      { id: 2, label: 'Second', files: ['a.txt'] },
    ]);
    expect(box.json(['undo', '1', '--yes']).merged).toEqual(['a.txt']);
    expect(box.read('a.txt')).toBe(lines(30, { 10: 'mine', 20: 'second' }));
    box.json(['undo', '--yes']);
    expect([box.read('a.txt'), box.read('mine.txt')]).toEqual([lines(30, { 10: 'mine' }), 'mine\n']);
  });

  test('can be taken back for some files', async () => {
    const box = sandbox({ files: { 'src/a.txt': 'a', 'src2/b.txt': 'b' } });
    await new Conversation(box).turn('Both', () => box.write({ 'src/a.txt': 'A', 'src2/b.txt': 'B' }));
    expect(box.tack(['undo', '--file', 'nothing']).stderr).toContain('did not change nothing');
    expect(paths(box.json(['undo', '--file', '.', '--yes'], { cwd: 'src' }))).toEqual(['src/a.txt']);
    expect(paths(box.json(['undo', '--yes']))).toEqual(['src2/b.txt']);
  });
});

describe('a conflict', () => {
  async function conflicted() {
    const box = sandbox({ files: { 'a.txt': 'one\n', 'b.txt': 'b\n', 'c.bin': '\0a', 'd.txt': 'd\n' } });
    await new Conversation(box).turn('Edit', () => {
      box.write({ 'a.txt': 'two\n', 'b.txt': 'B\n', 'c.bin': '\0b', 'new.txt': 'new\n' });
      fs.rmSync(box.path('d.txt'));
    });
    box.write({ 'a.txt': 'three\n', 'c.bin': '\0c', 'd.txt': 'again\n', 'new.txt': 'new\nmine\n' });
    return box;
  }

  test('stops the whole undo', async () => {
    const box = await conflicted();
    const before = box.snapshot();
    const { code, stdout } = box.tack(['undo', '--yes']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/a.txt: the same lines[\s\S]*c.bin: it is a binary[\s\S]*d.txt[\s\S]*new.txt[\s\S]*--force/);
    expect(box.snapshot()).toEqual(before);
  });

  test('can be skipped, or forced without loss', async () => {
    const box = await conflicted();
    expect(paths(box.json(['undo', '--skip-conflicts', '--yes']))).toEqual(['b.txt']);
    const before = box.snapshot();
    const { undoId } = box.json(['undo', '--force', '--yes']);
    expect([box.read('a.txt'), box.exists('new.txt')]).toEqual(['one\n', false]);
    box.json(['undo', String(undoId), '--yes']);
    expect(box.snapshot()).toEqual(before);
  });

  test('is a link where a folder was: nothing is written through it', async () => {
    const box = sandbox({ files: { 'docs/a.md': 'a\n', '~/elsewhere/keep': '' } });
    await new Conversation(box).turn('Remove', () => fs.rmSync(box.path('docs'), { recursive: true }));
    fs.symlinkSync(box.path('~/elsewhere'), box.path('docs'));
    expect(box.json(['undo', '--force', '--yes']).conflicts).toMatchObject([{ reason: 'docs is in the way' }]);
    expect(box.exists('~/elsewhere/a.md')).toBe(false);
  });
});

describe('who changed a file', () => {
  test("the user's edit during a turn is left alone", async () => {
    const box = sandbox({ files: { 'a.txt': 'a', 'mine.txt': 'm' } });
    const agent = new Conversation(box);
    await agent.prompt('Work');
    await agent.shell('./generate', () => box.write({ 'a.txt': 'A' }));
    await tick();
    box.write({ 'mine.txt': 'M' });
    await tick();
    await agent.stop();
    expect(box.json(['diff'])).toMatchObject({ files: [{ path: 'a.txt' }], others: ['mine.txt'] });
    expect(paths(box.json(['diff', '--all']))).toEqual(['a.txt', 'mine.txt']);
    box.json(['undo', '--yes']);
    expect([box.read('a.txt'), box.read('mine.txt')]).toEqual(['a', 'M']);
  });

  test('two agents in one tree each keep their own', async () => {
    const box = sandbox({ files: { 'gone.txt': 'g', 'shared.txt': lines(20) } });
    const [first, second] = [new Conversation(box), new Conversation(box)];
    await first.prompt('First');
    await second.prompt('Second');
    await first.write('one.txt', '1');
    await second.shell('./generate', () => box.write({ 'two.txt': '2' }));
    await tick();
    await first.shell('rm gone.txt', () => fs.rmSync(box.path('gone.txt')));
    await first.write('shared.txt', lines(20, { 1: 'first' }));
    await second.write('shared.txt', lines(20, { 1: 'first', 15: 'second' }));
    await Promise.all([first.stop(), second.stop()]);
    expect(box.json(['diff', '--list']).steps.map(({ files }) => files)).toEqual([
      ['gone.txt', 'one.txt', 'shared.txt'],
      ['shared.txt', 'two.txt'],
    ]);
    expect(box.json(['undo', '1', '--skip-conflicts', '--yes']).conflicts).toMatchObject([{ path: 'shared.txt' }]);
    expect(['gone.txt', 'one.txt', 'two.txt'].map((file) => box.exists(file))).toEqual([true, false, true]);
  });

  test('an interrupted turn can be undone, and what the user does next is not part of it', async () => {
    const box = sandbox({ files: { 'a.txt': 'a', 'mine.txt': 'm' } });
    const agent = new Conversation(box);
    await agent.prompt('Work');
    await agent.write('a.txt', 'A');
    box.write({ 'mine.txt': 'M' });
    expect(box.json(['undo', '--yes'])).toMatchObject({ step: { open: true }, files: [{ path: 'a.txt' }] });
    box.write({ 'a.txt': 'by hand' });
    await agent.turn('Next', () => box.write({ 'b.txt': 'b' }));
    expect(box.json(['diff', '--list']).steps.map(({ kind, files }) => [kind, files])).toEqual([
      ['turn', ['a.txt']],
      ['undo', ['a.txt']],
      ['turn', ['b.txt']],
    ]);
  });

  test('a turn without any call is not the first choice', async () => {
    const box = sandbox({ files: { 'a.txt': 'a' } });
    const agent = new Conversation(box);
    await agent.turn('Work', () => box.write({ 'b.txt': 'b' }));
    await agent.prompt('Explain');
    box.write({ 'a.txt': 'mine' });
    await agent.stop();
    expect(paths(box.json(['diff']))).toEqual(['b.txt']);
    expect(box.tack(['diff', '2']).stdout).toContain('may be your own');
  });
});

test('without checkpoints, both commands say where they come from', async () => {
  const box = sandbox();
  await new Conversation(box, { TACK_DISABLED_HOOKS: 'checkpoint' }).turn('Work', () => box.write({ 'a.txt': 'a' }));
  for (const name of ['diff', 'undo']) expect(box.tack([name]).stderr).toMatch(/no checkpoints[\s\S]*tack setup/);
  expect(box.tack(['undo', 'a.txt'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--file') });
});
