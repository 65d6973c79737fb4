import fs from 'node:fs';
import path from 'node:path';
import { thisBuild } from '../base/build.ts';
import { ifPresent, readText, writePrivate } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { dataPath, packagePath } from '../base/paths.ts';
import { runProgram } from '../base/process.ts';
import { launcherPath } from '../hooks/launcher.ts';
import { findSite, type Site } from './site.ts';

const TIMEOUT_MS = 5000;

const markFile = ({ host, ledgerFile }: Site) => dataPath(host, 'cache', `in-step-${path.parse(ledgerFile).name}`);

/** Changes with an upgrade, and when a pull or a checkout brings another lock. */
function markOf({ lockFile }: Site): string | undefined {
  const lock = ifPresent(() => fs.readFileSync(lockFile));
  const { id, output } = thisBuild();
  return lock && `${id} ${output} ${shortHash(lock)}`;
}

export function markInStep(site: Site): void {
  writePrivate(markFile(site), markOf(site) ?? '');
}

/**
 * Whether an install's files have fallen behind. The plan is made only after a change, and in a process of its own: a
 * repair's, which fetches nothing.
 */
async function isStale(site: Site): Promise<boolean> {
  const mark = markOf(site);
  if (mark === undefined || mark === readText(markFile(site))) return false;
  const args = [packagePath('dist/cli/tack.cjs'), 'repair', '--dry-run', '--json', '--scope', site.scope];
  const { code, stdout } = await runProgram(site.host, process.execPath, args, { timeoutMs: TIMEOUT_MS });
  if (code !== 0 || JSON.parse(stdout).changes.length > 0) return true;
  markInStep(site);
  return false;
}

/** What to tell the user as a conversation starts. */
export async function staleNotice(host: Host, trusted: boolean): Promise<string | undefined> {
  for (const scope of trusted ? (['project', 'user'] as const) : (['user'] as const)) {
    const site = findSite(host, scope);
    if (!fs.existsSync(site.ledgerFile)) continue;
    const step = `Run \`tack sync${scope === 'user' ? ' --scope user' : ''}\`.`;
    if (hasMoved(host)) return `tackroom has moved, as after a change of Node, and its hooks are slow. ${step}`;
    if (await isStale(site)) return `tackroom or tack.lock has changed, and the setup is out of date. ${step}`;
  }
  return undefined;
}

/** With a launcher that names a tackroom that is gone, each event starts a process of its own and no engine. */
function hasMoved(host: Host): boolean {
  const launcher = host.platform === 'win32' ? undefined : readText(launcherPath(host));
  return launcher !== undefined && !launcher.replaceAll("'\\''", "'").includes(packagePath('dist'));
}
