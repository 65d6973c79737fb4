import fs from 'node:fs';
import path from 'node:path';
import { configPath, readConfigFile, type Scope } from '../base/config/config.ts';
import { readTrust } from '../base/config/trust.ts';
import { errorMessage } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { packagePath } from '../base/paths.ts';
import { findProject } from '../base/project.ts';
import type { Catalog } from './catalog.ts';
import { joinItems } from './outside/join.ts';
import { ownFolder, ownItems, type ReadFolder } from './outside/own-items.ts';
import { listedPacks, packItems } from './outside/pack-cache.ts';

// Every prompt and `tack consult` come through here, so nothing below loads a schema or YAML library.

/** The catalog on its first line, then each item's triggers. They are half of it, and are seldom read. */
export const COMPILED_CATALOG = 'dist/catalog.jsonl';
const NEWLINE = 10;

export function builtInCatalog(): Catalog {
  const bytes = fs.readFileSync(packagePath(COMPILED_CATALOG));
  let end = -1;
  const nextLine = () => {
    const start = end + 1;
    const stop = bytes.indexOf(NEWLINE, start);
    end = stop;
    let value: unknown;
    return () => (value ??= JSON.parse(bytes.toString('utf8', start, stop)));
  };
  const catalog = nextLine()() as Catalog;
  const root = packagePath('catalog');
  for (const item of catalog.items) {
    item.file = root + path.sep + item.file;
    Object.defineProperty(item, 'triggers', { get: nextLine(), enumerable: true });
  }
  return catalog;
}

export function gatherCatalog(host: Host, scope: Scope, read: ReadFolder): Catalog {
  const catalog = builtInCatalog();
  const project = findProject(host);
  const gather = (from: Scope) => {
    try {
      const isTrusted = from === 'user' || readTrust(host, project) !== undefined;
      const own = isTrusted ? ownItems(host, from, ownFolder(host, from, project), read) : { items: [], problems: [] };
      const { tables } = readConfigFile(configPath(host, from, project));
      const packs = listedPacks(host, from, project, tables).map((pack) => {
        const items = packItems(pack);
        if (!items) catalog.problems.push(`The pack ${pack.name} is not on this machine yet. Run \`tack sync\`.`);
        return { ...pack, items: items ?? [] };
      });
      catalog.problems.push(...own.problems);
      return { own: own.items, packs };
    } catch (error) {
      catalog.problems.push(errorMessage(error));
      return { own: [], packs: [] };
    }
  };
  const { own, packs } = gather(scope);
  // The user's own can be found in a project, but a project's setup never depends on one person's machine.
  const personal = scope === 'project' ? gather('user') : { own: [], packs: [] };
  const otherPacks = personal.packs.filter(({ hash }) => !packs.some((pack) => pack.hash === hash));
  const findable = [...personal.own, ...otherPacks.flatMap(({ items }) => items)];
  return { ...catalog, items: joinItems(catalog.items, own, packs, findable) };
}

/** What `loadCatalog` gives, or `undefined` when own items have changed and would have to be parsed. */
export function cachedCatalog(host: Host): Catalog | undefined {
  let isCached = true;
  const catalog = gatherCatalog(host, 'project', () => {
    isCached = false;
    throw new Error('not cached');
  });
  return isCached ? catalog : undefined;
}
