import type { Host } from '../base/host.ts';
import { peekJson, valueAt } from '../base/json.ts';
import { ledgerFiles } from './site.ts';

/** The folders of all this user's installs, the home folder among them if there is one at user scope. */
export function installedRoots(host: Host): string[] {
  return ledgerFiles(host)
    .map((file) => valueAt(peekJson(file), ['root']))
    .filter((root) => typeof root === 'string');
}
