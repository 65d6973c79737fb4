import path from 'node:path';
import { readLockHead } from '../base/config/lock-head.ts';
import { cachedPack } from '../catalog/outside/pack-cache.ts';
import { installedRoots } from '../install/installs.ts';
import { findSite, type Site } from '../install/site.ts';
import { recordConsent } from './consent.ts';
import { dropCached } from './store.ts';

/** After a pack's removal: ends the consent to it, and deletes what no other install on this machine pins. */
export async function cleanUpAfter(site: Site, name: string): Promise<void> {
  const { host } = site;
  await recordConsent(site, name, undefined);
  try {
    const locks = [
      findSite(host, 'user').lockFile,
      ...installedRoots(host).map((root) => path.join(root, 'tack.lock')),
    ];
    const hashes = locks.map((file) => readLockHead(file).packs[name]?.hash);
    dropCached(
      host,
      name,
      hashes.flatMap((hash) => (typeof hash === 'string' ? cachedPack(host, name, hash) : [])),
    );
  } catch {
    // Another project's lock cannot be read, so it may still need the cache.
  }
}
