import path from 'node:path';
import { isInside, resolvePath } from '../base/paths.ts';
import { statOf } from '../safety/disk.ts';
import { isDatabaseFile, isPrecious, matchesGlobs } from '../safety/guard/names.ts';
import type { Command } from '../safety/shell/index.ts';
import type { Inspection } from './inspection.ts';

/** `src/db/schema.ts` is not worth asking git about. */
const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|cs|exs?|sql)$/;

function databaseWrittenBy({ name, args, stdin, cwd, remote }: Command, host: Inspection['host']): string[] {
  const writes =
    /^(?:sqlite3|duckdb)$/.test(name) && /\b(?:delete|update|drop|alter|replace)\b/i.test(`${args.join(' ')} ${stdin}`);
  return writes && cwd && !remote ? args.filter(isDatabaseFile).map((file) => resolvePath(host, cwd, file)) : [];
}

/** The user's files that a call changes and that, going by their names, git may not hold. */
export function preciousAmong({ changes, analysis, project, settings, host, authorship }: Inspection): string[] {
  const isNamedSo = (file: string) =>
    isPrecious(
      SOURCE_CODE.test(file) || !isInside(project, file) ? path.basename(file) : path.relative(project, file),
    ) || matchesGlobs(settings.precious, file, { project, home: host.home });
  return [
    ...changes.map((change) => change.path),
    ...analysis.commands.flatMap((command) => databaseWrittenBy(command, host)),
  ].filter((file) => isNamedSo(file) && statOf(file)?.isFile() && authorship(file) !== 'made');
}
