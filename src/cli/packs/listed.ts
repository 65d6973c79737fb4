import type { Scope } from '../../base/config/config.ts';
import { UsageError, unlessItFails } from '../../base/errors.ts';
import type { Host } from '../../base/host.ts';
import { loadCatalog } from '../../catalog/catalog.ts';
import { resolveSelector } from '../../catalog/selectors.ts';
import { findSite, type Site } from '../../install/site.ts';
import { recordedPacks } from '../../packs/sources.ts';

/** The named scope; else the project, unless only the user has such packs. */
export function siteWithPacks(host: Host, scope: Scope | undefined, names: string[]): Site {
  const has = (site: Site) =>
    Object.keys(recordedPacks(site)).some((name) => names.length === 0 || names.includes(name));
  const sites = (scope ? [scope] : (['project', 'user'] as const)).map((each) => findSite(host, each));
  return sites.find(has) ?? (sites[0] as Site);
}

export function noSuchPack(site: Site, name: string): UsageError {
  const names = Object.keys(recordedPacks(site));
  return new UsageError(`There is no pack called "${name}" in ${site.configFile}.`, {
    hint: names.length > 0 ? `The packs are ${names.join(', ')}.` : '`tack add` adds one.',
  });
}

/** For a name that was taken for a pack's, but that `tack setup` knows. */
export function catalogMixUp(site: Site, typed: string, flag: '--with' | '--without'): UsageError | undefined {
  if (!unlessItFails(() => resolveSelector(loadCatalog(site.host, site.scope), typed))?.length) return undefined;
  return new UsageError(`"${typed}" is in the catalog, and is not a pack.`, {
    hint: `Run \`tack setup ${flag} ${typed}${site.scope === 'user' ? ' --scope user' : ''}\`.`,
  });
}
