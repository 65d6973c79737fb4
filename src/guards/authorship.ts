import { upFrom } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import type { HookContext } from '../hooks/hook.ts';
import { statOf } from '../safety/disk.ts';
import type { Authorship } from '../safety/guard/types.ts';
import type { Inspection } from './inspection.ts';

const MAX_RECORDED = 50;

const keyOf = (file: string) => `shell-guard.author:${file}`;
const copyKeyOf = (file: string) => `secret-guard.copy:${file}`;

export const authorshipOf = (file: string, { state }: HookContext): Authorship =>
  state.get(keyOf(file), is.oneOf('made', 'edited'));

/** The secret file that an earlier call copied to this one. */
export const originOf = (file: string, { state }: HookContext) => state.get(copyKeyOf(file), is.string);

/** Remembers which files the agent makes or edits, so that it may tidy up and rewrite its own work unasked. */
export function recordAuthorship(
  { call, changes, analysis, authorship, copies }: Inspection,
  context: HookContext,
): void {
  for (const [copy, origin] of [...copies].slice(0, MAX_RECORDED)) context.state.set(copyKeyOf(copy), origin);
  // A file that is moved keeps its worth, and lends it to the folder that it lands in.
  const moves =
    call.kind === 'shell'
      ? analysis.commands.some(({ name }) => name === 'mv')
      : changes.some(({ action }) => action === 'remove');
  const written = changes.slice(0, MAX_RECORDED).filter(({ action }) => action === 'write' || action === 'create');
  const records = written.flatMap(({ path, action }): [string, Authorship][] => {
    if (moves)
      return [...upFrom(path)].filter((folder) => authorship(folder) === 'made').map((folder) => [folder, 'edited']);
    if (!statOf(path, false)) return [[path, 'made']];
    return action === 'write' && !authorship(path) ? [[path, 'edited']] : [];
  });
  context.later(() => {
    if (context.decision === undefined) for (const [file, record] of records) context.state.set(keyOf(file), record);
  });
}
