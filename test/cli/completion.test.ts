import { expect, test } from 'vitest';
import { complete, slotName } from '../../src/cli/completion/complete.ts';
import { SOURCES } from '../../src/cli/completion/sources.ts';
import { loadProgram, pathOf, withDescendants } from '../../src/cli/program.ts';
import { runBox, start } from '../runs/support.ts';
import { sandbox } from '../support/index.ts';

const offered = async (box, line: string) => (await complete(box.host, line)).candidates.map(({ value }) => value);

test('every listed command and flag is offered', async () => {
  const box = sandbox({ git: false });
  for (const command of withDescendants(await loadProgram())) {
    const line = `tack ${pathOf(command)} `;
    const help = command.createHelp();
    const flags = help.visibleOptions(command).map(({ long, short }) => long ?? short);
    expect(await offered(box, `${line}-`), line).toEqual(expect.arrayContaining(flags));
    const children = help.visibleCommands(command).map((child) => child.name());
    expect(await offered(box, line), line).toEqual(expect.arrayContaining(children));
  }
  expect(await offered(box, 'tack daemon rec')).toEqual([]);
});

test('every source of values serves some command, and works in an empty home', async () => {
  const box = sandbox();
  const slots = withDescendants(await loadProgram()).flatMap((command) =>
    [...command.options.filter(({ required }) => required), ...command.registeredArguments].map((target) =>
      slotName(command, target),
    ),
  );
  const used = new Set(slots.map((slot) => SOURCES.find(([place]) => place.test(slot))));
  expect(SOURCES.filter((source) => !used.has(source)).map(([place]) => place)).toEqual([]);
  for (const [, source] of SOURCES) expect(await source(box.host)).toBeInstanceOf(Array);
});

test("the project's own things are offered, from any folder", async () => {
  const box = runBox();
  const run = start(box, [{ say: 'Done.' }], '--wait');
  const memory = box.json(['memory', 'save', '--title', 'Queue', '--body', 'We use pg-boss.']);
  box.tack(['cron', 'add', '@daily', '--shell', 'true', '--no-sandbox', '--name', 'nightly', '--yes']);
  box.write({ '.tack/skills/release-checklist/SKILL.md': '---\ndescription: Releases.\n---\nTag it.' });
  const values = (line: string) =>
    box.json(['completion', 'bash', '--line', line], { cwd: '~/' }).candidates.map(({ value }) => value);

  expect(values('tack runs logs --dir app ')).toEqual([run.id]);
  expect(values('A=1 tack memory show --dir "app" ')).toEqual([memory.id]);
  expect(values('tack cron pause ')).toEqual(['nightly']);
  expect(values('tack show --dir app release-ch')).toEqual(['release-checklist']);
});

test('a broken project gives no error, and a name that a shell would act on is not offered', async () => {
  const box = sandbox({ files: { 'tack.toml': '[[[' } });
  expect(box.tack(['completion', 'zsh', '--line', 'tack remove '])).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(await offered(box, 'tack setup --target "a;b,cla')).toEqual([]);
});
