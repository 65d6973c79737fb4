import path from 'node:path';
import { errorMessage, TackError } from '../../base/errors.ts';
import { slug } from '../../catalog/outside/names.ts';
import type { Site } from '../../install/site.ts';
import { baseOf, type Pack } from '../../packs/open.ts';
import type { Elsewhere } from '../../packs/read/elsewhere.ts';
import { parseSource } from '../../packs/source.ts';
import type { Terminal } from '../terminal.ts';
import { nameFor } from './name.ts';
import { openToAdd } from './open-to-add.ts';

/** The plugin hosted elsewhere that a pick names, as `plugin:x` or, if nothing in the pack has that name, as `x`. */
export function pluginNamed({ report }: Pack, pick: string): Elsewhere | undefined {
  const name = slug(pick.replace(/^plugin:/i, ''));
  const isItem = !/^plugin:/i.test(pick) && Object.keys(report.details).some((id) => id.endsWith(`:${name}`));
  return isItem ? undefined : report.elsewhere.find((plugin) => plugin.name === name);
}

/** Fetches a marketplace's plugins, each as a pack with all its items picked. Only a `named` one's failure is fatal. */
export async function openPlugins(terminal: Terminal, site: Site, market: Pack, named: Elsewhere[], all: boolean) {
  const packs: Pack[] = [];
  const skipped: string[] = [];
  const isLocal = (text: string) => {
    const source = parseSource(site.host, text, baseOf(site));
    if (source.kind !== 'git') return source.kind === 'folder';
    return path.isAbsolute(source.url) || /^file:/i.test(source.url);
  };
  for (const plugin of new Set([...named, ...(all ? market.report.elsewhere : [])])) {
    try {
      if (isLocal(plugin.source) && !isLocal(market.pin.source)) {
        throw new TackError(`The marketplace points to ${plugin.source}, which is on this machine.`);
      }
      const wish = plugin.name === market.name ? `${plugin.name}-plugin` : plugin.name;
      const pack = await openToAdd(terminal, site, nameFor(site, plugin.source, wish), plugin.source);
      packs.push({ ...pack, config: { ...pack.config, all: true } });
    } catch (error) {
      if (named.includes(plugin)) throw error;
      skipped.push(`plugin ${plugin.name}: ${errorMessage(error)}`);
    }
  }
  return { packs, skipped };
}
