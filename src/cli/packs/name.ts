import { UsageError } from '../../base/errors.ts';
import type { Site } from '../../install/site.ts';
import { PACK_NAME } from '../../packs/config.ts';
import { baseOf } from '../../packs/open.ts';
import { defaultPackName, parseSource, sourceIdentity } from '../../packs/source.ts';
import { recordedPacks } from '../../packs/sources.ts';

/** A source and the folder within it, whatever the ref or version. */
function placeOf(site: Site, source: string): string {
  const parsed = parseSource(site.host, source, baseOf(site));
  return `${sourceIdentity(parsed, baseOf(site))} ${(parsed.kind === 'git' && parsed.within) || ''}`;
}

export function nameFor(site: Site, source: string, wish?: string): string {
  const known = Object.entries(recordedPacks(site)).find(
    ([, config]) => placeOf(site, config.source) === placeOf(site, source),
  );
  return known?.[0] ?? wish ?? defaultPackName(parseSource(site.host, source, baseOf(site)), baseOf(site));
}

export function requireFreeName(site: Site, name: string, source: string): void {
  if (!PACK_NAME.test(name) || name.length > 64) {
    throw new UsageError(`"${name}" cannot name a pack.`, {
      hint: 'Use up to 64 of a-z, 0-9 and single inner hyphens, but not catalog, team or user.',
    });
  }
  const [, taken] = Object.entries(recordedPacks(site)).find(([other]) => other === name) ?? [];
  if (taken && placeOf(site, taken.source) !== placeOf(site, source)) {
    throw new UsageError(`There is a pack called ${name} already, from ${taken.source}.`, {
      hint: `Give this one another with --name, or run \`tack remove ${name}\` first.`,
    });
  }
}
