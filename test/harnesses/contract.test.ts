import fs from 'node:fs';
import path from 'node:path';
import { parseToValue } from 'jsonc-morph';
import * as toml from 'smol-toml';
import { describe, expect, test } from 'vitest';
import * as yaml from 'yaml';
import { findDialect } from '../../src/harness/dialect.ts';
import { layouts } from '../../src/harness/targets.ts';
import { eventsToRegister } from '../../src/install/render/hooks.ts';
import { sandbox } from '../support/index.ts';
import { USERS_CONFIG } from './users-config.ts';

const NAMES = layouts.map(({ name }) => name);
const SELECTION = ['--with', 'rule:typescript,mcp:github,mcp:brave-search', '--allow-home', '--yes'];
const PARSERS = {
  '.json': (text, isUsers) => (isUsers ? parseToValue(text) : JSON.parse(text)),
  '.jsonc': (text) => parseToValue(text),
  '.toml': (text) => toml.parse(text),
  '.yaml': (text) => yaml.parse(text),
  '.md': (text) => yaml.parse(text.match(/^---\n(.*?)\n---\n/s)?.[1] ?? ''),
};

/** Whether `part` is `whole` with some characters left out, white space and empty braces aside. */
function survivesIn(part: string, whole: string) {
  let at = 0;
  return [...part.replace(/\s|\{\}/g, '')].every((letter) => {
    at = whole.indexOf(letter, at) + 1;
    return at > 0;
  });
}

test('every target has a sample of existing config', () => {
  expect(Object.keys(USERS_CONFIG).sort()).toEqual(NAMES.toSorted());
});

describe.each([...NAMES, 'all'])('%s', (target) => {
  const theirs = {
    'AGENTS.md': '# Mine\n',
    ...(USERS_CONFIG[target] ?? Object.assign({}, ...Object.values(USERS_CONFIG))),
  };

  test.each([
    ['project', 'nothing', {}],
    ['project', "the user's config", theirs],
    ['user', 'nothing', {}],
    ['user', "the user's config", theirs],
  ])('at %s scope over %s: parses, keeps theirs, settles, and uninstalls to the byte', (scope, _, files) => {
    const box = sandbox({ files });
    const before = box.snapshot();
    const setup = () => box.json(['setup', '--target', target, '--scope', scope, ...SELECTION]);
    const { changes, problems, notes } = setup();
    expect([problems, notes.filter(({ kind }) => kind !== 'info')]).toEqual([[], []]);
    expect(changes.some((change) => change.path.endsWith('/systematic-debugging/SKILL.md'))).toBe(true);
    for (const { path: file } of changes) {
      const text = box.read(file);
      expect(() => PARSERS[path.extname(file)]?.(text, file in files), file).not.toThrow();
      if (file.endsWith('.js'))
        expect(box.run('node', ['--check', '--input-type=module'], { input: text }).code).toBe(0);
      expect(text, file).not.toContain(box.root);
    }
    for (const [file, text] of Object.entries(files)) expect(survivesIn(text, box.read(file)), file).toBe(true);

    expect(setup().changes).toEqual([]);
    expect(box.json(['uninstall', '--scope', scope, '--yes'])).toMatchObject({ problems: [], notes: [] });
    expect(box.snapshot()).toEqual(before);
  });

  test('doctor finds the registered hook and it guards', () => {
    const box = sandbox({ files: theirs });
    box.json(['setup', '--target', target, ...SELECTION]);
    const { findings } = box.json(['doctor'], { env: { TACK_ENGINE: 'off' } });
    expect(findings.filter(({ status }) => status === 'error')).toEqual([]);
    const guarded = findings.filter(({ message }) => message.includes('stops `git reset --hard`'));
    expect(guarded.map(({ subject }) => subject)).toEqual((target === 'all' ? NAMES : [target]).filter(findDialect));
  });
});

describe.each(layouts.filter(({ name }) => findDialect(name)))('the reply to $name', (layout) => {
  const dialect = findDialect(layout.name);
  const { command } = eventsToRegister(layout, 'linux').find(({ kind }) => kind === 'before-tool');

  test('lets work go on when the payload is broken, and when tack is not installed', () => {
    const box = sandbox();
    const harmless = JSON.stringify(dialect.shellPayload('ls', box.project));
    const replies = [harmless, '', '{"tool_name":', '[]'].map((input) =>
      box.run('/bin/sh', ['-c', command], { input }),
    );
    fs.rmSync(path.join(box.bin, 'tack'));
    replies.push(box.run('/bin/sh', ['-c', command], { input: harmless }));
    for (const reply of replies) {
      expect([reply.code, dialect.isRefusal(reply)]).toEqual([0, false]);
      if (reply.stdout) expect(JSON.parse(reply.stdout)).toBeTypeOf('object');
    }
    expect(replies.at(-1).stdout).toBe(replies[0].stdout);
  });
});

test.each(['project', 'user'])('files that their harness has rewritten since keep that at %s uninstall', (scope) => {
  const theirs = Object.assign({}, ...Object.values(USERS_CONFIG));
  const box = sandbox({ files: theirs });
  const writers = {
    '.toml': toml.stringify,
    '.yaml': (data) => yaml.stringify(data, { lineWidth: 40, indentSeq: false }),
  };
  const files = Object.keys(theirs).filter((file) => path.extname(file) in PARSERS);
  const dataIn = (file) => PARSERS[path.extname(file)](box.read(file), true);
  const expected = files.map((file) => ({ ...dataIn(file), added: 'later' }));
  const setup = () => box.json(['setup', '--target', 'all', '--scope', scope, ...SELECTION]);
  setup();
  for (const file of files) {
    box.write({ [file]: (writers[path.extname(file)] ?? JSON.stringify)({ added: 'later', ...dataIn(file) }) });
  }
  expect(setup().changes).toEqual([]);
  box.json(['uninstall', '--scope', scope, '--yes']);
  expect(files.map(dataIn)).toEqual(expected);
});

test('hooks work from a home folder with spaces, quotes and Chinese in it, and no Windows line names a path', () => {
  const box = sandbox({ home: "Pat O'Example 中文", project: 'my app' });
  box.json(['setup', '--target', 'all', ...SELECTION]);
  // Only the launcher in that home can answer now.
  fs.rmSync(path.join(box.bin, 'tack'));
  expect(box.json(['doctor']).findings.filter(({ status }) => status === 'error')).toEqual([]);
  for (const { command } of layouts.flatMap((layout) => eventsToRegister(layout, 'win32'))) {
    expect(command.replace(/"\$\{TACK_HOME[^"]*"/, '')).not.toMatch(/HOME|USERPROFILE|[a-z]:\\/i);
  }
  // AdaL starts nothing if the line has a double quote.
  const adal = layouts.find(({ name }) => name === 'adal');
  expect(eventsToRegister(adal, 'win32').filter(({ command }) => command.includes('"'))).toEqual([]);
});
