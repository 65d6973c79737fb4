import { Command } from '@commander-js/extra-typings';
import { splitList } from '../base/words.ts';
import { type CommonOptions, Terminal } from './terminal.ts';

export const GROUPS = ['Install', 'Catalog', 'Hooks', 'Safety', 'Memory', 'Workflow', 'Control plane'] as const;

export interface About {
  summary: string;
  /** A whole command line, shown by `--help`. */
  example: string;
  /** Where `tack --help` lists it. Subcommands have none. */
  group?: (typeof GROUPS)[number];
  /** Adds `--dry-run` and `--yes`. */
  changes?: boolean;
}

/**
 * A command with the flags that every command has. Each file in `commands/` default-exports one, named like the file,
 * and imports its feature inside the action so that `tack --help` stays quick.
 */
export function tackCommand(name: string, about: About) {
  const command = new Command(name)
    .description(about.summary)
    .addHelpText('after', `\nExample:\n  ${about.example}`)
    .helpCommand(false)
    .configureHelp({
      subcommandTerm: (child) => `${child.name()} ${child.usage().replace('[options]', '').trim()}`.trim(),
    })
    .optionsGroup('Common options:')
    .option('--json', 'print the result as JSON')
    .option('--dir <folder>', 'run as if started in this folder')
    .helpOption('-h, --help', 'show this help');
  if (about.changes) {
    command.option('--dry-run', 'show what would change, and change nothing').option('-y, --yes', 'do not ask');
  }
  if (about.group) command.helpGroup(about.group);
  return command.optionsGroup('Options:');
}

/** Call with the last argument of an action. Common flags count on either side of a subcommand's name. */
export function terminalOf(command: { optsWithGlobals(): object }): Terminal {
  return new Terminal(command.optsWithGlobals() as CommonOptions);
}

/** Option parser for `--flag a,b --flag c`. */
export function list(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), ...splitList(value)];
}
