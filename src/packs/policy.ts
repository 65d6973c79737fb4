import path from 'node:path';
import picomatch from 'picomatch';
import { readConfigFile, sectionOf } from '../base/config/config.ts';
import { TackError } from '../base/errors.ts';
import type { Site } from '../install/site.ts';
import { type Policy, policySection } from './config.ts';
import { parseSource, sourceIdentity } from './source.ts';

export const policyOf = (site: Site): Policy => sectionOf(readConfigFile(site.configFile), policySection) ?? {};

/** A pattern may be spelled like any source: `acme/*`, `https://github.com/acme/*`, `git@host:acme/*`, `npm:@acme/*`. */
function identityGlob(pattern: string): string {
  const bare = pattern
    .replace(/^(git\+)?\w+:\/\/(\w+@)?/, '')
    .replace(/^github:/, '')
    .replace(/^\w+@([^:/]+):/, '$1/')
    .replace(/(\.git)?\/?(#.*)?$/, '');
  return /^[\w-]+\//.test(bare) && !pattern.includes('://') ? `github.com/${bare}` : bare;
}

/** Why the policy forbids a source, if it does. */
export function forbiddenSource(site: Site, source: string): string | undefined {
  const { sources } = policyOf(site);
  if (!sources) return undefined;
  const base = path.dirname(site.configFile);
  const identity = sourceIdentity(parseSource(site.host, source, base), base);
  // `./` would be dropped from a glob, and `./**` then match every host.
  const marked = (text: string) => text.replace(/^\.\//, 'project:');
  const matches = (pattern: string) =>
    pattern !== '' &&
    picomatch.isMatch(marked(identity), marked(identityGlob(pattern)), {
      dot: true,
      nocase: true,
      bash: true,
      nonegate: true,
    });
  if (sources.some(matches)) return undefined;
  return `${source} is not among the sources that [policy] in tack.toml allows (${sources.join(', ') || 'none'})`;
}

export function requireAllowed(site: Site, source: string): void {
  const reason = forbiddenSource(site, source);
  if (reason) throw new TackError(`${reason}.`, { hint: 'Ask your team to add it to `sources`.' });
}
