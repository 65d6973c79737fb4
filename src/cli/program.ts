import { Command, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { VERSION } from '../base/version.ts';
import { GROUPS } from './command.ts';
import { hasColour, STDOUT } from './output.ts';
import { bold, render, table } from './style.ts';

const loaders = import.meta.glob<CommandUnknownOpts>('./commands/*.ts', { import: 'default' });

/** The command tree. Given the name of a command, only that one is loaded, and for the version none. */
export async function loadProgram(name?: string): Promise<CommandUnknownOpts> {
  const named = loaders[`./commands/${name}.ts`];
  const needed = named ? [named] : name === '--version' || name === '-v' ? [] : Object.values(loaders);
  const commands = await Promise.all(needed.map((load) => load()));
  const program = new Command('tack').version(VERSION, '-v, --version').enablePositionalOptions();
  for (const command of commands) program.addCommand(command);
  program.configureHelp({ formatHelp: () => render(overview(commands), hasColour(STDOUT)) });
  return program;
}

/** A command's words after `tack`. */
export const pathOf = (command: CommandUnknownOpts): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}`.trimStart() : '';

export const findChild = (command: CommandUnknownOpts, name: string) =>
  command.commands.find((child) => child.name() === name || child.aliases().includes(name));

/** The subcommand that runs when none is named. Commander has no public way to ask. */
export const defaultChild = (command: CommandUnknownOpts) =>
  findChild(command, (command as { _defaultCommandName?: string })._defaultCommandName ?? '');

export const withDescendants = (command: CommandUnknownOpts): CommandUnknownOpts[] => [
  command,
  ...command.commands.flatMap(withDescendants),
];

const LINE_OF_NAMES = /\S.{0,61}(?:,|$)/g;

function overview(commands: CommandUnknownOpts[]): string {
  const groups = GROUPS.flatMap((group) => {
    const names = commands.filter((command) => command.helpGroup() === group).map((command) => command.name());
    const lines = names.join(', ').match(LINE_OF_NAMES) ?? [];
    return lines.map((line, i) => [i === 0 ? group : '', line]);
  });
  const start = [
    ['tack setup', 'give your coding agents skills, rules, memory and guards'],
    ['tack doctor', 'check that it all works'],
    ['tack consult <need>', 'find a skill for the job at hand'],
    ['tack undo', "take back an agent's last turn"],
    ['tack run <task>', 'give a task to an agent in the background'],
    ['tack uninstall', 'take it all out again'],
  ];
  return `${bold('Start here')}
${table(start, '  ')}

${bold('All commands')}
${table(groups, '  ')}

Usage: tack <command> [options]. Add --help for a command's options and example.
`;
}
