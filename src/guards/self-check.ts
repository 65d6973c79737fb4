import path from 'node:path';
import { configHome, dataPath, displayPath, isInside } from '../base/paths.ts';
import { CONFIG_FILE } from '../base/project.ts';
import { namesIn, realPath, statOf } from '../safety/disk.ts';
import type { Finding } from '../safety/guard/types.ts';
import type { Command } from '../safety/shell/index.ts';
import { type Change, currentText, type Inspection } from './inspection.ts';
import { HOOK_VARIABLE, ruleForOwnCommand } from './own-commands.ts';

const OUR_ENTRY = /(?:[\s"]tack hook [a-z]|\btack\/hook\.sh)[^\n]*/g;
/** The switches by which a harness runs no hooks at all, or looks for ours elsewhere. */
const HOOKS_OFF =
  /disableAllHooks["']?\s*[:=]\s*true|allowManagedHooksOnly|hooksConfig[^}]{0,200}(?:"enabled"\s*:\s*false|"disabled")|^[ \t\ufeff\u00a0]*(?:\w+[._])?hooks\s*=\s*false|"TACK_HOME"/m;
/** Settings of an agent, and the files that a new shell reads. */
const STARTUP_FILE =
  /[\\/]\.[\w-]+[\\/](?:[\w-]+[\\/]){0,2}[\w.-]+\.(?:jsonc?|toml|ya?ml|fish)$|[\\/]\.(?:\w*rc|\w*profile|zshenv|env)$/;

/** An agent's attempts to approve for itself, or to change what guards it. */
export function checkSelf(inspection: Inspection): Finding[] {
  const { analysis, changes, host } = inspection;
  const byCommand = analysis.commands.flatMap((command) => {
    const rule = command.remote === undefined ? ruleFor(command, inspection) : undefined;
    return rule ? [{ rule, command }] : [];
  });
  const byChange = changes.flatMap((change) => {
    const rule = ruleForChange(change, inspection);
    return rule ? [{ rule, detail: displayPath(host, change.path) }] : [];
  });
  return [...byCommand, ...byChange];
}

function ruleFor(command: Command, { host, project }: Inspection): string | undefined {
  const { name, args } = command;
  const data = dataPath(host);
  if (
    /^(?:sqlite3|find|tar|unzip|rsync)$/.test(name) &&
    args.some((arg) => path.isAbsolute(arg) && isPrivate(arg, data, project))
  ) {
    if (/\b(?:insert|update|delete|drop|replace|exec)\b|^-?\w*x/i.test(args.join(' '))) return 'self.disable';
  }
  if (
    /^(?:npm|pnpm|yarn|bun)$/.test(name) &&
    args.includes('tackroom') &&
    args.some((arg) => /^(?:uninstall|remove|rm|un|r|unlink)$/.test(arg))
  )
    return 'self.disable';
  // The canvas's control socket hands out the address that approves a plan.
  if (args.some((arg) => arg.includes(path.join(data, 'canvas')))) return 'self.approve';
  return ruleForOwnCommand(command);
}

/** Agents that tackroom starts work in trees inside its data folder. */
const isPrivate = (file: string, data: string, project: string) =>
  isInside(data, file) &&
  !isInside(path.join(data, 'worktrees'), file) &&
  !(isInside(data, project) && project !== data && isInside(project, file));

function ruleForChange(change: Change, { host, project }: Inspection): string | undefined {
  const { path: file, action } = change;
  const data = realPath(dataPath(host));
  const userConfig = realPath(path.join(configHome(host), 'tack'));
  const takesAway = action === 'remove' || action === 'mode';
  if (isPrivate(file, data, project)) return /approvals|trust\.json/.test(file) ? 'self.approve' : 'self.disable';
  const holdsOurs =
    takesAway &&
    file !== host.home &&
    isInside(host.home, file) &&
    [data, userConfig].some((own) => isInside(file, own) && statOf(own));
  const isConfig =
    path.basename(file) === CONFIG_FILE &&
    isInside(project, file) &&
    !/[\\/](?:fixtures|examples?|testdata)[\\/]/.test(path.relative(project, file));
  const isProgram =
    /[\\/](?:node_modules[\\/]tackroom(?:[\\/]|$)|bin[\\/]tack$)/.test(file) && !isInside(project, file);
  return holdsOurs || isConfig || isProgram || isInside(userConfig, file) || unhooks(change)
    ? 'self.disable'
    : undefined;
}

function unhooks({ path: file, action, after, added }: Change): boolean {
  const entries = (text: string | undefined) => text?.match(OUR_ENTRY) ?? [];
  if (action === 'remove' || action === 'mode') {
    const inside = /[\\/]\.[\w-]+(?:[\\/]\w+)?$/.test(file)
      ? namesIn(file)
          .slice(0, 100)
          .map((name) => path.join(file, name))
      : [];
    return [file, ...inside].some((found) => STARTUP_FILE.test(found) && entries(currentText(found)).length > 0);
  }
  if (action === 'create' || !STARTUP_FILE.test(file)) return false;
  const before = currentText(file) ?? '';
  const text = after();
  if ([HOOK_VARIABLE, HOOKS_OFF].some((pattern) => pattern.test(text ?? added()) && !pattern.test(before))) return true;
  if (entries(before).length === 0) return false;
  return text === undefined || ourGroups(before).some((group) => !ourGroups(text).includes(group));
}

/** Each list element that holds one of our commands, with the keys above it, so that a changed matcher shows too. */
function ourGroups(text: string): string[] {
  const walk = (value: unknown, at: string): string[] => {
    if (typeof value === 'string') return value.match(OUR_ENTRY) ? [`${at} ${value}`] : [];
    if (typeof value !== 'object' || value === null) return [];
    if (Array.isArray(value)) return value.flatMap((item) => walk(item, at));
    const beside =
      at === ''
        ? []
        : Object.entries(value)
            .filter(([, item]) => typeof item !== 'object')
            .sort();
    return Object.entries(value).flatMap(([key, item]) => walk(item, `${at}${JSON.stringify(beside)}${key}`));
  };
  try {
    return walk(JSON.parse(text), '');
  } catch {
    return [...(text.match(OUR_ENTRY) ?? [])];
  }
}
