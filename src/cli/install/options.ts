import { Option } from '@commander-js/extra-typings';
import type { Scope } from '../../base/config/config.ts';
import type { SetupOptions } from '../../setup/plan.ts';
import { type About, list, tackCommand } from '../command.ts';

export const scopeOption = (description: string) =>
  new Option('--scope <scope>', description).choices(['project', 'user'] as const);

/** A command that takes the flags that choose items. */
export function itemsCommand(name: string, about: About) {
  return tackCommand(name, about)
    .option('--profile <name>', 'what to start from (default: developer); see `tack catalog profiles`')
    .option('--with <names>', 'items, modules or stacks to add', list)
    .option('--without <names>', 'items, modules or stacks to leave out, or hooks', list)
    .option('--skills <names>', 'skills to add', list)
    .option('--modules <names>', 'modules to add', list);
}

/** The same, and the flags that say where they go. */
export function selectionCommand(name: string, about: About) {
  return itemsCommand(name, about)
    .option('--target <names>', 'harnesses to add, or all (default: those found)', list)
    .addOption(scopeOption('this project (default), or all of your projects'))
    .option('--allow-home', 'also write the hooks and servers that a harness takes only from your home folder');
}

interface SelectionFlags {
  target?: string[];
  scope?: Scope;
  profile?: string;
  with?: string[];
  without?: string[];
  skills?: string[];
  modules?: string[];
  allowHome?: boolean;
}

export function requestFrom(flags: SelectionFlags): SetupOptions {
  const skills = flags.skills?.map((name) => (name.includes(':') ? name : `skill:${name}`)) ?? [];
  return {
    targets: flags.target,
    detect: true,
    profile: flags.profile,
    with: [...(flags.with ?? []), ...skills, ...(flags.modules ?? [])],
    without: flags.without,
    allowHome: flags.allowHome,
  };
}
