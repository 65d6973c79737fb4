import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { ifPresent, listFolder, readText } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { findDialect } from '../../harness/dialect.ts';
import type { Layout, RegisteredEvent, Setting, Slots } from '../../harness/layout.ts';
import { hookCommand, statusLineCommand } from '../../hooks/launcher.ts';
import type { Entries, SettingEntry } from '../entries.ts';
import { ignoreFileFor } from '../ignore-files.ts';
import type { Output } from './output.ts';

const MANIFEST =
  /^(?:package\.json|project\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml|build\.gradle.*|.*\.csproj)$/;
const NO_PACKAGE = /^(?:\.|(?:node_modules|vendor|dist|build|target|src|tests?|docs?)$)/;

export function renderHooks(output: Output): void {
  const { platform } = output.place.host;
  for (const { layout, slots } of output.targets) {
    const { hooks, statusLine, denyPatterns } = slots;
    if (denyPatterns) {
      output.settings.push(...denyPatterns.map(claimed));
      output.note('info', `${layout.title}: it has no hooks, so fixed patterns refuse the worst commands instead.`);
    }
    if (!hooks) continue;
    const { files, settings } = hookEntries(hooks, eventsToRegister(layout, platform));
    output.files.push(...files);
    output.settings.push(...settings);
    const status = statusLine?.(statusLineCommand(platform));
    if (status) output.settings.push({ ...status, ifTaken: 'yield' });
    if (hooks.plainJson?.spare) keepOutOfGit(output, hooks.plainJson.spare);

    const unreadable = unreadableFor(output, hooks);
    if (unreadable) output.note('warning', `${unreadable}, so ${layout.title} cannot read it. Save it without one.`);
    const flaw = hooks.plainJson && notPlainJson(output, hooks.file);
    const spare = hooks.plainJson?.spare;
    // Started in a package's folder, the harness reads the top folder's personal settings, but not its shared ones.
    if (spare && (flaw || hasPackages(output.place.root)))
      output.settings.push(...settings.map((entry) => ({ ...entry, file: spare, personal: true })));
    if (!flaw) continue;
    const outcome = spare ? `so our hooks are also in ${output.shown(spare)}` : 'and our hooks with it';
    output.note('warning', `${flaw}. ${layout.title} ignores that file, ${outcome}.`);
  }
}

export function eventsToRegister({ name }: Layout, platform: NodeJS.Platform): RegisteredEvent[] {
  const events = findDialect(name)?.events ?? [];
  return events.map((event) => ({
    ...event,
    command: hookCommand(name, { ...event, platform, event: event.name }),
  }));
}

// What has our marker can only be ours. The rest, such as a file's version, may well be there already.
const claimed = (setting: Setting): SettingEntry => ({ ...setting, ifTaken: setting.marker ? 'claim' : 'yield' });

export function hookEntries({ file, register }: NonNullable<Slots['hooks']>, events: RegisteredEvent[]): Entries {
  const entries =
    register?.(events) ??
    events.map(({ name, matcher, command, timeout, background }): Setting => {
      const value = {
        ...(matcher && { matcher }),
        hooks: [{ type: 'command', command, timeout, ...(background && { async: true }) }],
      };
      return { file, format: 'json', at: ['hooks', name], marker: command, sharedList: 'hooks', value };
    });
  return {
    files: entries.filter((entry) => 'content' in entry),
    settings: entries.filter((entry) => 'at' in entry).map(claimed),
  };
}

function hasPackages(folder: string, depth = 0): boolean {
  try {
    return listFolder(folder).some((entry) =>
      entry.isDirectory()
        ? depth < 2 && !NO_PACKAGE.test(entry.name) && hasPackages(path.join(folder, entry.name), depth + 1)
        : depth > 0 && MANIFEST.test(entry.name),
    );
  } catch {
    // Another user's folder, such as a container's database, is no package.
    return false;
  }
}

/** Committed, one person's settings would replace each teammate's own. An ignore file of the user's is left to them. */
function keepOutOfGit(output: Output, personal: string): void {
  const ignore = ignoreFileFor(personal);
  if (output.ownsFile(ignore.file) || !fs.existsSync(ignore.file)) output.files.push(ignore);
}

export function unreadableFor(output: Pick<Output, 'shown'>, hooks: NonNullable<Slots['hooks']>): string | undefined {
  const hasMark = hooks.refusesBom && ifPresent(() => fs.readFileSync(hooks.file, 'utf8'))?.startsWith('\ufeff');
  return hasMark ? `${output.shown(hooks.file)} starts with a byte order mark` : undefined;
}

/** Why a file that we can edit is not plain JSON. One that we cannot edit is reported by the plan. */
export function notPlainJson(output: Pick<Output, 'shown'>, file: string): string | undefined {
  const failure = (options?: object) => {
    try {
      parseJson(readText(file) ?? '', output.shown(file), options);
      return undefined;
    } catch (error) {
      return errorMessage(error);
    }
  };
  return failure() ? undefined : failure({});
}
