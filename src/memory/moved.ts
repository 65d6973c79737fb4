import fs from 'node:fs';
import path from 'node:path';
import { unlessItFails } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import type { Project } from '../base/project.ts';
import * as is from '../base/shape.ts';
import { readStored, writeStored } from '../base/stored.ts';
import { listVault } from './index/writer.ts';
import { vaultOf } from './vaults.ts';

// A project's vault is named by a hash of its path, so the path is kept inside it, to find it again after a move.

const VERSION = 1;
const OWNER_FILE = '.project.json';

export function recordOwner(host: Host, project: Project): void {
  const file = path.join(vaultOf(host, project, 'project').folder, OWNER_FILE);
  if (!fs.existsSync(file)) writeStored(file, VERSION, { root: project.mainRoot });
}

/** The vaults of projects that are no longer where they were, if they hold files that this project's does not. */
export function strandedVaults(host: Host, project: Project): { folder: string; root: string; memories: number }[] {
  const own = vaultOf(host, project, 'project').folder;
  return listFolder(path.dirname(own)).flatMap(({ name }) => {
    const folder = path.join(path.dirname(own), name);
    const root = ownerOf(folder);
    if (root === undefined || fs.existsSync(root)) return [];
    const memories = listVault(folder).files.filter((file) => !fs.existsSync(path.join(own, file))).length;
    return memories > 0 ? { folder, root, memories } : [];
  });
}

/** Another project's damaged record must not stop this one's check. */
function ownerOf(folder: string): string | undefined {
  return unlessItFails(() => readStored(path.join(folder, OWNER_FILE), VERSION, is.record({ root: is.string })))?.root;
}
