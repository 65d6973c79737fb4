// Credentials that would be printed from the environment, or from a file that the line has sourced.
import { smallText } from '../../safety/disk.ts';
import type { Finding } from '../../safety/guard/types.ts';
import type { Command, Word } from '../../safety/shell/index.ts';
import { literal } from '../../safety/shell/scope.ts';
import { pathsOf } from '../../safety/shell/touched-files.ts';
import type { Inspection } from '../inspection.ts';
import { isReadable } from './reads.ts';
import { Screen } from './screen.ts';
import { leftAfter, strongValuesIn } from './values.ts';

const MAX_COMMANDS = 50;
/** A whole argument of the call, so that `!!process.env.KEY` and `process.env.KEY.length` do not count. */
const PRINTED_IN_CODE =
  /\b(?:console\.log|print)\((?:[^()]{0,200}, ?)?(?:process\.env(?:\.(\w+))?|os\.(?:environ\[|environ\.get\(|getenv\()["'](\w+)["'][\])]|os\.environ|dotenv_values\([^()]{0,100}\))[,)]/g;

export function checkVariables(line: string, inspection: Inspection): Finding[] {
  const { analysis, host } = inspection;
  const sourced = analysis.commands
    .flatMap((command) => loadedBy(command).flatMap((file) => pathsOf(file, command.cwd, host)))
    .slice(0, MAX_COMMANDS)
    .flatMap((file) => (isReadable(file, inspection) ? [] : (smallText(file)?.match(/\b\w+=.+/g) ?? [])));
  const settings = [...Object.entries(host.env).map(([name, value]) => `${name}=${value}`), ...sourced];
  // One that the agent has typed itself is in the conversation already.
  const values = strongValuesIn(settings.join('\n')).filter((value) => !line.includes(value));
  if (values.length === 0) return [];
  const screen = new Screen(analysis.commands);
  const shown = analysis.commands
    .filter((command) => command.remote === undefined && printedBy(command, settings) && screen.showsOutput(command))
    .slice(0, MAX_COMMANDS)
    .flatMap((command) => leftAfter(screen.after(command), printedBy(command, settings) ?? [], values));
  // The command is left out of the finding, since its arguments now hold the value.
  return settings
    .filter((setting) => shown.some((value) => setting.includes(value)))
    .map((setting) => ({ rule: 'secrets.print', detail: setting.split('=', 1)[0] as string }));
}

function loadedBy({ name, args, words, code }: Command): Word[] {
  if (/^(?:source|\.)$/.test(name)) return words.slice(0, 1);
  return code !== undefined && /dotenv|--env-file/.test(args.join(' ')) ? [literal('.env')] : [];
}

function printedBy({ name, args, code }: Command, settings: string[]): string[] | undefined {
  const named = (names: string[]) => settings.filter((one) => names.includes(one.split('=', 1)[0] ?? ''));
  if (/^(?:echo|printf)$/.test(name)) return args;
  if (name === 'printenv' && args.length > 0) return named(args);
  if (code === undefined)
    return /^(?:env|printenv|set|export)$/.test(name) && /^(?:-p)?$/.test(args.join()) ? settings : undefined;
  const names = [...args.join(' ').slice(0, 20_000).matchAll(PRINTED_IN_CODE)].map(
    ([, one, other]) => one ?? other ?? '*',
  );
  return names.includes('*') ? settings : named(names);
}
