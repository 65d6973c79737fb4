import fs from 'node:fs';
import path from 'node:path';
import type { Scope } from '../base/config/config.ts';
import { unlessItFails } from '../base/errors.ts';
import { entryAt, listFolder, realTarget } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { peekJson, valueAt } from '../base/json.ts';
import { isInside, upFrom } from '../base/paths.ts';
import { Planner } from '../install/plan.ts';
import { findSite, isInstalled } from '../install/site.ts';
import { backUp } from './backup.ts';
import type { Registered } from './hooks.ts';
import { ledgers } from './places.ts';
import type { Move } from './step.ts';
import { stillNeeded } from './still-needed.ts';

export interface Installed {
  file: string;
  /** The harness's folder that it was installed under, and the home folder or project that has that. */
  folder: string;
  root: string;
  /** `edited` includes what can no longer be compared with ECC's copy. `needed` is unedited, but in use. */
  state: 'unedited' | 'edited' | 'needed' | 'ledger';
  /** The file without our entries, where an earlier run has put some in it. */
  withoutOurs?: Buffer;
}

/**
 * The files that ECC's ledgers list. A ledger also lists files that were edited since, and one in a repository could
 * list anything, so each is compared with ECC's own copy or digest, and only those beside the ledger count at all.
 */
export function findFiles(where: Pick<Move, 'host' | 'project'>, registered: Registered[]): Installed[] {
  const found = new Map<string, Installed>();
  for (const { file: ledger, folder: named, scope, root } of ledgers(where)) {
    const folder = realTarget(named);
    if (scope === 'project' && !isInside(where.project.root, folder)) continue;
    const states = new Map<string, 'unedited' | 'edited'>();
    const shared = withoutOurEntries(where.host, scope);
    for (const operation of [valueAt(peekJson(ledger), ['operations'])].flat()) {
      const [kind, file, source, digest] = ['kind', 'destinationPath', 'sourcePath', 'contentSha256'].map((key) =>
        valueAt(operation, [key]),
      );
      if (kind !== 'copy-file' || typeof file !== 'string' || !path.isAbsolute(file) || !entryAt(file)?.isFile())
        continue;
      const real = realTarget(file);
      if (!isInside(folder, real)) continue;
      const bytes = shared.get(real) ?? fs.readFileSync(file);
      const hasSource =
        typeof source === 'string' && entryAt(source)?.isFile() && !isInside(folder, realTarget(source));
      const isUnedited = (hasSource && fs.readFileSync(source).equals(bytes)) || sha256(bytes) === digest;
      // ECC copies two sources to some places, one over the other.
      if (isUnedited || !states.has(real)) states.set(real, isUnedited ? 'unedited' : 'edited');
    }
    const own = [...states].map(
      ([file, state]): Installed => ({ file, folder, root, state, withoutOurs: shared.get(file) }),
    );
    for (const one of stillNeeded(own, registered)) one.state = 'needed';
    // With the ledger in place, `ecc uninstall` would delete our files of the same names, and the user's settings.
    if (own.some(({ state }) => state !== 'edited') && isInside(folder, ledger))
      own.push({ file: ledger, folder, root, state: 'ledger' });
    for (const one of own) found.set(one.file, one);
  }
  return [...found.values()];
}

/** The files that we share with others, by real path, as an uninstall would leave them. */
function withoutOurEntries(host: Host, scope: Scope): Map<string, Buffer | undefined> {
  const site = findSite(host, scope);
  const changes = isInstalled(site) ? unlessItFails(() => new Planner(site).uninstall().changes) : [];
  return new Map(changes?.filter(({ shared }) => shared).map(({ real, after }) => [real, after]));
}

/** Moves the unedited files and their ledgers to the backup folder, and removes the folders that this empties. */
export function retireFiles(move: Move, files: Installed[]): void {
  const going = files.filter(({ state }) => state === 'unedited' || state === 'ledger');
  backUp(move.host, going);
  for (const { file, folder } of going) {
    fs.rmSync(file);
    for (const parent of upFrom(path.dirname(file))) {
      if (parent === folder || listFolder(parent).length > 0) break;
      fs.rmdirSync(parent);
    }
  }
}
