import { autocompleteMultiselect, isCancel } from '@clack/prompts';
import { count } from '../../base/words.ts';
import { itemId } from '../../catalog/item.ts';
import { isPicked } from '../../catalog/outside/join.ts';
import { HOOKS } from '../../catalog/selectors.ts';
import type { Pack } from '../../packs/open.ts';
import { render } from '../style.ts';

/** Asks which of a pack's items to install. `undefined` when the user backs out. */
export async function choose({ name, items, config, runnables, report }: Pack): Promise<string[] | undefined> {
  const wanted = isPicked(config);
  const options = items
    .filter((item) => !wanted(item) && item.kind !== 'context')
    .map((item) => ({ value: itemId(item), hint: render(item.description.slice(0, 70), false) }));
  for (const plugin of report.elsewhere) {
    options.push({ value: `plugin:${plugin.name}`, hint: render(`from ${plugin.source}`, false) });
  }
  if (runnables.hooks.length > 0) options.push({ value: HOOKS, hint: count(runnables.hooks.length, 'hook') });
  if (options.length === 0) return [];
  const picks = await autocompleteMultiselect({
    message: `What of ${name} should be installed? The rest stays findable by tack consult.`,
    options,
    maxItems: 15,
  });
  return isCancel(picks) ? undefined : picks;
}
