import { readConfigFile } from '../base/config/config.ts';
import { errorMessage } from '../base/errors.ts';
import { valueAt } from '../base/json.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Selection } from '../catalog/select.ts';
import { choiceId, HOOKS, resolveSelector } from '../catalog/selectors.ts';
import { LEVELS, type Level } from '../hooks/hook.ts';
import { policyOf } from '../packs/policy.ts';
import type { Setup } from './plan.ts';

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
