import type { Finding } from '../base/finding.ts';
import type { Host } from '../base/host.ts';
import { displayPath } from '../base/paths.ts';
import { findProject } from '../base/project.ts';
import { installedSites } from '../install/site.ts';
import { isDone } from './done.ts';
import { findHooks } from './hooks.ts';
import {
  hookifyFiles,
  instinctRoots,
  ledgers,
  selectionFiles,
  sessionFiles,
  vaults,
  withEccVariables,
} from './places.ts';

export function check(given: Host): Finding[] {
  const host = withEccVariables(given);
  const where = { host, project: findProject(host) };
  const [running] = findHooks(where);
  if (running && installedSites(host).length > 0) {
    const message = `ECC's hooks are on in ${displayPath(host, running.file)}, so with ours the same checks run twice.`;
    return [{ status: 'warning', subject: 'ecc', message, fix: 'Run `tack migrate ecc --retire-hooks`.' }];
  }
  const signs = [
    ...[ledgers, selectionFiles, hookifyFiles].flatMap((find) => find(where).map(({ file }) => file)),
    ...vaults(where),
    ...instinctRoots(host),
    ...sessionFiles(host).slice(0, 1),
  ];
  const sign = [...(running ? [running.file] : []), ...signs].find((file) => !isDone(where, file));
  if (!sign) return [];
  return [
    {
      status: 'action',
      subject: 'ecc',
      message: `ECC was used here: ${displayPath(host, sign)}.`,
      fix: '`tack migrate ecc` brings its data over.',
    },
  ];
}
