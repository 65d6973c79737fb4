import path from 'node:path';
import picomatch from 'picomatch';
import { readConfigFile, sectionOf } from '../base/config/config.ts';
import { errorMessage, TackError } from '../base/errors.ts';
import { valueAt } from '../base/json.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Selection } from '../catalog/select.ts';
import { choiceId, HOOKS, resolveSelector } from '../catalog/selectors.ts';
import { LEVELS, type Level } from '../hooks/hook.ts';
import type { Setup } from '../install/setup.ts';
import type { Site } from '../install/site.ts';
import { type Policy, policySection } from './config.ts';
import { parseSource, sourceIdentity } from './source.ts';

const policyOf = (site: Site): Policy => sectionOf(readConfigFile(site.configFile), policySection) ?? {};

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

function missingItems(catalog: Catalog, selection: Selection, required: string[]): string[] {
  const chosen = new Set([...selection.items.map(choiceId), ...(selection.hooks ? [HOOKS] : [])]);
  return required.flatMap((selector) => {
    try {
      const missing = resolveSelector(catalog, selector)
        .map(choiceId)
        .filter((id) => !chosen.has(id));
      return missing.map((id) => `the project requires ${id}, which is not installed; run \`tack setup --with ${id}\``);
    } catch (error) {
      return `the project requires ${selector}. ${errorMessage(error)}`;
    }
  });
}

async function levelViolations({ plan: { site }, selection }: Setup, least: Level): Promise<string[]> {
  const lead = `the project requires the hook level ${least}, but`;
  if (!selection.hooks) return [`${lead} hooks are left out; run \`tack setup --with hooks\``];
  const isLow = (level: unknown) => LEVELS.indexOf(level as Level) < LEVELS.indexOf(least);
  const written = valueAt(readConfigFile(site.configFile).tables, ['hooks', 'level']);
  if (isLow(written ?? 'standard'))
    return [`${lead} it is ${written ?? 'standard'}; set \`level\` under [hooks] in tack.toml`];
  const { level, levelFrom } = await (await import('../hooks/settings.ts')).loadSettings(site.host);
  return isLow(level) ? [`${lead} here it is ${level} (${levelFrom})`] : [];
}

/** What a setup lacks of the required items and hook level. Sources are checked earlier, before anything is fetched. */
export async function policyViolations(setup: Setup, catalog: Catalog): Promise<string[]> {
  const { require = [], min_hook_level: least } = policyOf(setup.plan.site);
  return [...missingItems(catalog, setup.selection, require), ...(least ? await levelViolations(setup, least) : [])];
}
