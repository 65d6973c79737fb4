import path from 'node:path';
import { thisBuild } from '../base/build.ts';
import { TackError } from '../base/errors.ts';
import { realTarget } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { isInside } from '../base/paths.ts';
import type { Item } from '../catalog/item.ts';
import {
  type CachedPack,
  cachedPack,
  packItems,
  type Report,
  type Runnables,
  readPart,
} from '../catalog/outside/pack-cache.ts';
import type { LockedPack } from '../install/lock-file.ts';
import type { Site } from '../install/site.ts';
import type { PackConfig } from './config.ts';
import { type Fetched, readFolder } from './fetch/folder.ts';
import { fetchSource } from './fetch/index.ts';
import { parseSource } from './source.ts';
import { hashTree } from './tree.ts';

export interface Pack extends CachedPack {
  config: PackConfig;
  pin: LockedPack;
  items: Item[];
  report: Report;
  runnables: Runnables;
}

export interface OpenOptions {
  /** Whether what is not cached may be fetched. */
  fetch?: boolean;
  /** Whether cached files are hashed again before they are used. */
  verify?: boolean;
  progress?(text: string): void;
}

export const baseOf = (site: Site) => path.dirname(site.configFile);

function fromCache(site: Site, name: string, config: PackConfig, pin: LockedPack): Pack | undefined {
  const cached = cachedPack(site.host, name, pin.hash);
  const [items, report, runnables] = [packItems(cached), readPart(cached, 'report'), readPart(cached, 'runnables')];
  if (!items || !runnables || report?.readBy !== thisBuild().id) return undefined;
  const digests = new Map(Object.entries(readPart(cached, 'digests') ?? {}));
  for (const item of items) if (item.kind === 'skill') item.digests = digests.get(item.name);
  return { ...cached, config, pin, items, report, runnables };
}

/** A cached folder's files, if they still have this hash. */
function intact({ folder }: CachedPack, part: string, hash: string): Fetched | undefined {
  try {
    const read = readFolder(path.join(folder, part));
    return hashTree(read.tree) === hash ? read : undefined;
  } catch {
    return undefined;
  }
}

const isIntact = (pack: Pack) => intact(pack, 'items', pack.report.itemsHash) && intact(pack, 'source', pack.hash);
const executables = ({ tree }: Fetched) =>
  [...tree].flatMap(([name, file]) => (file.executable ? name : [])).join('\n');

async function stored(site: Site, name: string, config: PackConfig, pin: LockedPack, fetched: Fetched): Promise<Pack> {
  await (await import('./store.ts')).storePack(site.host, cachedPack(site.host, name, pin.hash), fetched);
  return fromCache(site, name, config, pin) as Pack;
}

/** The newest content that a source names, read, scanned and cached. */
export async function resolvePack(site: Site, name: string, config: PackConfig, options: OpenOptions): Promise<Pack> {
  options.progress?.(`Fetching ${config.source}`);
  const source = parseSource(site.host, config.source, baseOf(site));
  // Its hash would cover tack.lock, which holds that hash.
  if (source.kind === 'folder' && isInside(realTarget(source.folder), realTarget(baseOf(site)))) {
    throw new TackError(`${source.folder} holds this project, so it cannot be a pack of it.`, {
      hint: 'Name the folder that holds the items, such as ./skills, or move them into .tack/.',
    });
  }
  const fetched = await fetchSource(site.host, source);
  const pin = { source: config.source, commit: fetched.commit, version: fetched.version, hash: hashTree(fetched.tree) };
  const cached = fromCache(site, name, config, pin);
  // Modes are not in the hash, and an update may change nothing else.
  const kept = cached && isIntact(cached);
  if (kept && executables(kept) === executables(fetched)) return cached;
  options.progress?.(`Scanning ${fetched.tree.size} files`);
  return stored(site, name, config, pin, fetched);
}

/** Exactly the content that the lock pins: from the cache, else from its source. */
export async function openPack(site: Site, name: string, config: PackConfig, pin: LockedPack, options: OpenOptions) {
  const cached = fromCache(site, name, config, pin);
  if (cached && (!options.verify || isIntact(cached))) return cached;
  const kept = intact(cachedPack(site.host, name, pin.hash), 'source', pin.hash);
  if (kept) return stored(site, name, config, pin, kept);
  if (!options.fetch) throw new TackError(`The pack ${name} is not on this machine yet.`, { hint: 'Run `tack sync`.' });
  options.progress?.(`Fetching ${config.source}`);
  const fetched = await fetchSource(site.host, parseSource(site.host, config.source, baseOf(site)), pin);
  requirePinned(name, pin, hashTree(fetched.tree));
  return stored(site, name, config, pin, fetched);
}

/** Reads a pack again from its cached files, if they are still the pinned ones. */
export async function repairCached(host: Host, pack: CachedPack): Promise<void> {
  const kept = intact(pack, 'source', pack.hash);
  if (kept) await (await import('./store.ts')).storePack(host, pack, kept);
}

export function requirePinned(name: string, pin: LockedPack, hash: string): void {
  if (hash === pin.hash) return;
  throw new TackError(
    `The pack ${name} (${pin.source}) has the hash ${hash.slice(0, 12)}, but tack.lock pins ${pin.hash.slice(0, 12)}.`,
    {
      hint: `Nothing was changed. If it was meant to change, \`tack update ${name}\` shows the difference and pins it.`,
    },
  );
}
