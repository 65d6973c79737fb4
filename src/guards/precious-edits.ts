import path from 'node:path';
import { isInside } from '../base/paths.ts';
import { statOf } from '../safety/disk.ts';
import { isPrecious, matchesGlobs } from '../safety/guard/names.ts';
import type { Inspection } from './inspection.ts';

/** `src/db/schema.ts` is not worth asking git about. */
const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|cs|exs?|sql)$/;

/** The user's files that a call changes and that, going by their names, git may not hold. */
export function preciousAmong({ changes, project, settings, host, authorship }: Inspection): string[] {
  const isNamedSo = (file: string) =>
    isPrecious(
      SOURCE_CODE.test(file) || !isInside(project, file) ? path.basename(file) : path.relative(project, file),
    ) || matchesGlobs(settings.precious, file, { project, home: host.home });
  return changes
    .map((change) => change.path)
    .filter((file) => isNamedSo(file) && statOf(file)?.isFile() && authorship(file) !== 'made');
}
