import { UsageError } from '../base/errors.ts';
import { closest } from '../base/words.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { FOLDERS, KINDS } from '../catalog/item.ts';
import { slug } from '../catalog/outside/names.ts';
import { choiceId, HOOKS, resolveSelector } from '../catalog/selectors.ts';
import type { Request } from '../install/choice.ts';
import type { InstallConfig } from '../install/config.ts';
import type { Pack } from './open.ts';

const kindOf = (id: string) => id.slice(0, id.indexOf(':'));
export const nameOf = (id: string) => id.slice(id.indexOf(':') + 1);
/** Hooks and servers run code, and so need consent. */
export const runs = (id: string) => id === HOOKS || kindOf(id) === 'mcp';

/** The ids in a pack, held ones too, that a name stands for: an item, its folder, a kind, `plugin:x` or `hooks`. */
export function resolvePick({ name: pack, report, runnables }: Pack, typed: string): string[] {
  const selector = typed.trim().toLowerCase();
  if (selector === HOOKS && (runnables.hooks.length > 0 || report.held.hooks)) return [HOOKS];
  const ids = Object.keys(report.details);
  const kind = [...KINDS, 'plugin'].find((known) => known === kindOf(selector));
  const name = slug(kind ? nameOf(selector) : selector);
  const fits = (id: string) => !kind || kindOf(id) === kind;
  const hasAlias = (id: string, alias: string) => report.details[id]?.aliases.includes(alias);
  const tests = [
    (id: string) => KINDS.some((known) => FOLDERS[known] === selector && known === kindOf(id)),
    (id: string) => fits(id) && nameOf(id) === name,
    (id: string) => fits(id) && name !== '' && (hasAlias(id, name) || `${pack}-${nameOf(id)}` === name),
    (id: string) => (!kind || kind === 'plugin') && hasAlias(id, `plugin:${name}`) && !runs(id),
  ];
  for (const test of tests) if (ids.some(test)) return ids.filter(test);
  const likely = closest(name, ids.filter(fits).map(nameOf));
  throw new UsageError(`The pack ${pack} has nothing called "${typed}".`, {
    hint: `${likely.length > 0 ? `Did you mean ${likely.join(', ')}? ` : ''}Leave out the names and add --dry-run to list its items.`,
  });
}

/**
 * Keeps the recorded `with` and `without` meaning what they did. A new pack's item may have the name of a module, and
 * what a removed pack had can no longer be named.
 */
export function keepMeaning(recorded: InstallConfig, before: Catalog, after: Catalog, isRemoval: boolean): Request {
  const meaning = (catalog: Catalog, selector: string) => {
    try {
      return resolveSelector(catalog, selector).map(choiceId);
    } catch {
      return undefined;
    }
  };
  const present = new Set(after.items.map(choiceId));
  const request = { forget: [] as string[], with: [] as string[], without: [] as string[] };
  for (const side of ['with', 'without'] as const) {
    for (const selector of recorded[side] ?? []) {
      const [was, is] = [meaning(before, selector), meaning(after, selector)];
      const stays = is ? !was || was.some((id) => is.includes(id)) : !was && !isRemoval;
      if (stays) continue;
      request.forget.push(selector);
      request[side].push(...(was ?? []).filter((id) => present.has(id)));
    }
  }
  const isContextGone = recorded.context && !meaning(after, `context:${recorded.context}`);
  return { ...request, ...(isContextGone && { context: null }) };
}
