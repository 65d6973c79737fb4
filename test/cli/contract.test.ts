import { expect, test } from 'vitest';
import { loadProgram, pathOf, withDescendants } from '../../src/cli/program.ts';
import { callsIn } from '../docs/parse.ts';
import { isEndless, Scene, whyNotRun } from '../docs/scene.ts';
import { sandbox } from '../support/index.ts';

// What docs/command-line.md promises of every command.

const commands = withDescendants(await loadProgram())
  .slice(1)
  .map((command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp();
    const flags = command.options.map(({ long }) => long);
    const { parent } = command;
    const isListed = parent.createHelp().visibleCommands(parent).includes(command);
    const [usage, example] = help.split('Example:\n').map((part) => part.trim());
    return { command, name: pathOf(command), flags, usage, example, isListed, changes: flags.includes('--dry-run') };
  });
const namesOf = (found) => found.map(({ name }) => name);

test('every command has --json, --dir, and help that explains each part and shows an example of itself', () => {
  expect(commands.length).toBeGreaterThan(100);
  const faults = commands.flatMap(({ command, name, flags, usage, example, isListed }) =>
    [
      ...['--json', '--dir'].map((flag) => !flags.includes(flag) && `no ${flag}`),
      ...command.options.map(({ long, hidden, description }) => !hidden && !description && `${long} is not explained`),
      !/^[A-Z].*[^.]$/.test(command.description()) && 'its summary is not one line without a full stop',
      isListed && !callsIn(example).some((words) => words[0] === name.split(' ')[0]) && 'no example of its own',
      usage.split('\n').some((line) => line.length > 80) && 'its help is wider than 80 columns',
    ].flatMap((fault) => (fault ? `${name}: ${fault}` : [])),
  );
  expect(faults).toEqual([]);
});

test('a command that changes things has --dry-run and --yes', () => {
  const changing =
    /\b(?:add|new|save|update|import|remove|forget|prune|start|stop|pause|resume|cancel|retry|send|approve|deny|accept|reject|promote|merge|trust|install)$/;
  expect(namesOf(commands.filter(({ name, changes }) => changing.test(name) && !changes))).toEqual([]);
  expect(namesOf(commands.filter(({ flags, changes }) => flags.includes('--yes') !== changes))).toEqual([]);
});

test('one idea has one name', () => {
  const limits = commands.filter(({ command }) =>
    command.options.some(({ long, flags }) => long === '--limit' && flags !== '-n, --limit <count>'),
  );
  expect(namesOf(limits)).toEqual([]);
  const usual = { read: 'show', forget: 'remove', delete: 'remove', rm: 'remove', ls: 'list', get: 'show' };
  const odd = commands.filter(
    ({ command }) => usual[command.name()] && !command.aliases().includes(usual[command.name()]),
  );
  expect(namesOf(odd)).toEqual([]);
});

function faultsInJson(value, where: string): string[] {
  // `extra` holds a file's own keys, as they are.
  if (typeof value !== 'object' || value === null || where.endsWith('.extra')) return [];
  const timeType = where.startsWith('memory') ? 'string' : 'number';
  return Object.entries(value).flatMap(([key, inner]) => [
    ...(/^[a-z]+_/.test(key) ? [`${where}.${key} is not camelCase`] : []),
    ...(/^at$|At$/.test(key) && inner !== null && typeof inner !== timeType
      ? [`${where}.${key} is no ${timeType}`]
      : []),
    ...faultsInJson(inner, Array.isArray(value) ? where : `${where}.${key}`),
  ]);
}

/** They reply in a harness's own form, only to a person, and with one object a line. */
const NOT_FOR_SCRIPTS = ['hook', 'canvas link', 'runs logs'];
const HAVE_LISTS = /^(?:task|cron|route|memory|sessions|instincts|flow|runs|allow)\b/;

const examples = commands.filter(
  ({ command, name, example, isListed }) =>
    isListed &&
    command.commands.length === 0 &&
    !whyNotRun(example) &&
    !isEndless(example) &&
    !NOT_FOR_SCRIPTS.includes(name),
);

test(`${examples.length} examples work, answer in JSON, and change nothing if they look or have --dry-run`, {
  timeout: 600_000,
}, async () => {
  const scene = await Scene.open();
  const { box } = scene;
  const faults = [];
  for (const { name, example, changes } of examples) {
    const alone = (await scene.prepare(example)).replace(/^eval "\$\((.*)\)"$| (?:\||&&) [^"]*$/, '$1');
    const line = `${alone} --json${changes ? ' --dry-run' : ''}`;
    const [list] = (changes && HAVE_LISTS.exec(name)) || [];
    // Of a list, only what is in it and in which state: ages, spend and scores move by themselves.
    const listed = () => JSON.stringify(scene.tack(list)).match(/"(?:id|name|state|status|step|scope)":[^,}]+/g);
    const state = () => JSON.stringify([box.snapshot(), list && listed()]);
    const before = state();
    const { code, stdout, stderr } = await box.start('bash', ['-c', line]).done;
    if (state() !== before) faults.push(`${line}: it changed something`);
    if (code !== 0) faults.push(`${line}: exit ${code}: ${stderr || stdout.slice(0, 300)}`);
    else if (!/^\{(?:\n(?: .*\n)*|.*)\}\n$/.test(stdout)) faults.push(`${line}: not one JSON object`);
    else faults.push(...new Set(faultsInJson(JSON.parse(stdout), name)));
  }
  expect(faults).toEqual([]);
});

test('a list with nothing in it succeeds, and says what to do next', () => {
  const box = sandbox();
  box.tack(['trust', '--yes']);
  const lists = [
    'allow',
    'diff --list',
    'log',
    'cost',
    'list-installed',
    'instincts',
    'instincts projects',
    'memory graph',
    'flow status',
  ];
  const silent = [...lists, ...namesOf(commands).filter((name) => /^(?!worker).* list$/.test(name))].flatMap((name) => {
    const { code, stdout, stderr } = box.tack(name.split(' '));
    return code === 0 && /`tack \w/.test(stdout + stderr) ? [] : `${name}: exit ${code}: ${stdout}`;
  });
  expect(silent).toEqual([]);
});

test('colour is for a terminal without NO_COLOR', async () => {
  const box = sandbox();
  const hasColour = async (env) => (await box.tackAsHuman(['hooks'], [], { env })).stdout.includes('\x1b[');
  expect(await Promise.all([{}, { NO_COLOR: '1' }, { TERM: 'dumb' }].map(hasColour))).toEqual([true, false, false]);
  expect(box.tack(['hooks']).stdout).not.toContain('\x1b');
});
