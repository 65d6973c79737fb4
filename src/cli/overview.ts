import fs from 'node:fs';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { packagePath } from '../base/paths.ts';
import { GROUPS } from './command.ts';
import { bold, table } from './style.ts';

// What `tack --help` shows. The build stores it, since it takes every command's file to work it out.

const OVERVIEW_FILE = 'dist/overview.txt';

export const readOverview = () => fs.readFileSync(packagePath(OVERVIEW_FILE), 'utf8');

export const writeOverview = (commands: readonly CommandUnknownOpts[]) =>
  fs.writeFileSync(packagePath(OVERVIEW_FILE), overview(commands));

const LINE_OF_NAMES = /\S.{0,61}(?:,|$)/g;

function overview(commands: readonly CommandUnknownOpts[]): string {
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
