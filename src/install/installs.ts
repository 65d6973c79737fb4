import path from 'node:path';
import { listFolder } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { peekJson, valueAt } from '../base/json.ts';
import { userLedgerFile } from './site.ts';

/** The folders of all this user's installs, the home folder among them if there is one at user scope. */
export function installedRoots(host: Host): string[] {
  const folder = path.dirname(userLedgerFile(host));
  return listFolder(folder)
    .map(({ name }) => valueAt(peekJson(path.join(folder, name)), ['root']))
    .filter((root) => typeof root === 'string');
}
