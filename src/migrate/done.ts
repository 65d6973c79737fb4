import fs from 'node:fs';
import type { Scope } from '../base/config/config.ts';
import { dataPath, isInside } from '../base/paths.ts';
import { projectKey } from '../base/project.ts';
import * as is from '../base/shape.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { Move } from './step.ts';

// ECC's data stays where it is, so only a mark tells `tack doctor` that it has been brought over.

type Where = Pick<Move, 'host' | 'project'>;

const isMark = is.record({ at: is.number, names: is.optional(is.strings) });

const markFile = ({ host, project }: Where, scope: Scope) =>
  dataPath(host, 'migrated/ecc', `${scope === 'project' ? projectKey(project) : 'user'}.json`);

export const isDone = (where: Where, file: string) =>
  fs.existsSync(markFile(where, isInside(where.project.root, file) ? 'project' : 'user'));

/** The harnesses and selectors that an earlier run has set up. Those that the user has removed since stay removed. */
export const setUpBefore = (where: Where, scope: Scope) => readStored(markFile(where, scope), 1, isMark)?.names ?? [];

export function markDone(where: Where, namesOf: (scope: Scope) => string[]): void {
  for (const scope of ['project', 'user'] as const) {
    const names = [...new Set([...setUpBefore(where, scope), ...namesOf(scope)])];
    writeStored(markFile(where, scope), 1, { at: where.host.now(), names });
  }
}
