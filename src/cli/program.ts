import { Command, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { VERSION } from '../base/version.ts';
import { hasColour, STDOUT } from './output.ts';
import { readOverview } from './overview.ts';
import { render } from './style.ts';

const loaders = import.meta.glob<CommandUnknownOpts>('./commands/*.ts', { import: 'default' });
const OWN_FLAGS = ['--help', '-h', '--version', '-v'];

/** The command tree. Given the name of a command, only that one is loaded, and given a flag of its own, none. */
export async function loadProgram(name = ''): Promise<CommandUnknownOpts> {
  const named = loaders[`./commands/${name}.ts`];
  const needed = named ? [named] : OWN_FLAGS.includes(name) ? [] : Object.values(loaders);
  const commands = await Promise.all(needed.map((load) => load()));
  const program = new Command('tack').version(VERSION, '-v, --version').enablePositionalOptions();
  for (const command of commands) program.addCommand(command);
  program.configureHelp({ formatHelp: () => render(readOverview(), hasColour(STDOUT)) });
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
