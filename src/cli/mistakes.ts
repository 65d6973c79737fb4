import type { CommanderError, CommandUnknownOpts } from '@commander-js/extra-typings';
import { UsageError } from '../base/errors.ts';
import { closest } from '../base/words.ts';
import { defaultChild, findChild, loadProgram, pathOf } from './program.ts';

/** Flags that people take for one another, because other tools or commands spell the idea so. */
const KINDRED = [
  ['--target', '--harness', '--agent'],
  ['--limit', '--tail'],
  ['--yes', '--force'],
  ['--state', '--status'],
  ['--scope', '--global', '-g', '--user'],
  ['--max-cost', '--budget'],
];

/** What other tools call our commands. */
const OTHER_NAMES = new Map(
  Object.entries({ init: 'setup', status: 'doctor', upgrade: 'update', find: 'consult', search: 'consult' }),
);

const fullName = (command: CommandUnknownOpts) => `tack ${pathOf(command)}`.trimEnd();
export const seeHelp = (command: CommandUnknownOpts) => `See \`${fullName(command)} --help\`.`;

const shownChildren = (command: CommandUnknownOpts) =>
  command.commands.filter((child) => command.createHelp().visibleCommands(command).includes(child));

function mistake(message: string, command: CommandUnknownOpts, likely: string[] = []): UsageError {
  const guess = likely.length > 0 ? `Did you mean ${likely.map((words) => `\`${words}\``).join(' or ')}? ` : '';
  return new UsageError(message, { hint: guess + seeHelp(command) });
}

/** The parser's complaint in our own words, with what was probably meant. */
export async function explainMistake(error: CommanderError, command: CommandUnknownOpts): Promise<UsageError> {
  const { parent } = command;
  const [word = ''] = command.args;
  if (error.code === 'commander.unknownOption') return unknownFlag(command, /'(.*)'/.exec(error.message)?.[1] ?? '');
  if (error.code === 'commander.unknownCommand') return unknownCommand(command, word);
  if (error.code === 'commander.excessArguments') {
    const { length } = command.registeredArguments;
    if (length === 0 && command.commands.length > 0) return unknownCommand(command, word);
    // A default subcommand is handed any word that names no other.
    if (length === 0 && parent && defaultChild(parent) === command && !findChild(parent, parent.args[0] ?? ''))
      return unknownCommand(parent, word);
    const advice = length > 0 ? ' Put quotes around a value that has spaces.' : '';
    return mistake(`\`${fullName(command)}\` has no use for "${command.args[length]}".${advice}`, command);
  }
  const [, flag, value, choices] =
    /(?:(--[\w-]+) \S+' argument|value) '(.*?)' is invalid.*Allowed choices are (.*)\.$/s.exec(error.message) ?? [];
  if (value !== undefined && choices) {
    const message = `${flag ? `${flag}: ` : ''}"${value}" is not one of ${choices}.`;
    return mistake(message, command, closest(value, choices.split(', ')).slice(0, 1));
  }
  const message = error.message.replace(/^error: |\.$/g, '');
  return mistake(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`, command);
}

function unknownFlag(command: CommandUnknownOpts, typed: string): UsageError {
  const [flag = ''] = typed.split('=');
  const known = command.options.flatMap(({ long, hidden }) => (hidden ? [] : (long ?? [])));
  const kindred = KINDRED.find((flags) => flags.includes(flag))?.filter((other) => known.includes(other)) ?? [];
  const alike = closest(
    flag.replace(/^-+/, ''),
    known.map((long) => long.slice(2)),
  ).map((name) => `--${name}`);
  return mistake(
    `\`${fullName(command)}\` has no option ${flag}.`,
    command,
    (kindred.length > 0 ? kindred : alike).slice(0, 1),
  );
}

async function unknownCommand(command: CommandUnknownOpts, word: string): Promise<UsageError> {
  const children = shownChildren(command);
  const names = children.flatMap((child) => [child.name(), ...child.aliases()]);
  const known = command.parent ? undefined : OTHER_NAMES.get(word);
  const alike = (known ? [known] : closest(word, names)).flatMap((name) => findChild(command, name) ?? []);
  // The right word in the wrong place: `tack search`, or `tack pack add`.
  const { commands } = await loadProgram();
  const elsewhere = (command.parent ? commands : commands.flatMap(shownChildren)).filter(
    (other) => other.name() === word,
  );
  const likely = [...new Set([...alike.slice(0, 2), ...(elsewhere.length <= 2 ? elsewhere : [])])];
  return mistake(`\`${fullName(command)}\` has no command "${word}".`, command, likely.map(fullName));
}
