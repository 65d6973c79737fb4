import fs from 'node:fs';
import path from 'node:path';
import { thisBuild } from '../../base/build.ts';
import { configPath, type Scope } from '../../base/config/config.ts';
import { listFolder, writePrivate } from '../../base/files.ts';
import { pathKey } from '../../base/hash.ts';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import type { Project } from '../../base/project.ts';
import * as is from '../../base/shape.ts';
import { FOLDERS, type Item, KINDS, TEAM, TEAM_FOLDER, USER } from '../item.ts';
import { areItems } from './cache-shapes.ts';
import { cachedText, readCached } from './pack-cache.ts';

export interface OwnItems {
  items: Item[];
  problems: string[];
}

export type ReadFolder = (root: string, source: string) => OwnItems;

/** Where the team's own items are, or at user scope the user's. */
export function ownFolder(host: Host, scope: Scope, project: Project): string {
  return scope === 'user' ? path.dirname(configPath(host, scope, project)) : path.join(project.root, TEAM_FOLDER);
}

/** Changes whenever an item's file does. Empty when there are no items. */
export function stampOf(root: string): string {
  return KINDS.flatMap((kind) => {
    const folder = path.join(root, FOLDERS[kind]) + path.sep;
    return listFolder(folder).flatMap(({ name }) => {
      if (name.startsWith('.') || (kind === 'skill' && name.includes('.'))) return [];
      const file = kind === 'skill' ? `${folder}${name}${path.sep}SKILL.md` : folder + name;
      const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
      return `${kind} ${name} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
    });
  }).join('\n');
}

/** The items in such a folder. They are parsed again only after one has changed. */
export function ownItems(host: Host, scope: Scope, root: string, readFolder: ReadFolder): OwnItems {
  const files = stampOf(root);
  if (!files) return { items: [], problems: [] };
  const stamp = `${thisBuild().id}\n${files}`;
  const cacheFile = dataPath(host, 'cache', `items-${pathKey(root)}.json`);
  const cached = readCached(cacheFile, is.record({ items: areItems, problems: is.strings, stamp: is.string }));
  if (cached?.stamp === stamp) return cached;
  const read = readFolder(root, scope === 'user' ? USER : TEAM);
  try {
    writePrivate(cacheFile, cachedText({ ...read, stamp }));
  } catch {
    // A read-only TACK_HOME only costs time.
  }
  return read;
}
