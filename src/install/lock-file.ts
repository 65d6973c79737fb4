import path from 'node:path';
import * as z from 'zod/mini';
import { readLockHeads, sidesOf } from '../base/config/lock-head.ts';
import { readText, realTarget } from '../base/files.ts';
import { canonicalJson } from '../base/json.ts';
import { joinPath, toPosix } from '../base/paths.ts';
import { validate } from '../base/schema.ts';
import { checkVersion } from '../base/stored.ts';
import { parseToml } from '../base/toml.ts';
import { Disk } from './disk.ts';
import { groupBy, type Owned } from './entries.ts';
import { formatKey, formatPairs, formatValue } from './formats/toml-source.ts';
import { writerLine } from './lock-writer.ts';
import type { Site } from './site.ts';

const VERSION = 1;

const lockedPack = z.object({
  source: z.string(),
  commit: z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
  version: z.optional(z.string()),
  hash: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
});

/** Where a pack came from, the git commit or npm version that this resolved to, and the SHA-256 of its files. */
export type LockedPack = z.infer<typeof lockedPack> & { rival?: z.infer<typeof lockedPack> };
export type LockedPacks = Record<string, LockedPack>;

const lockSchema = z.object({
  packs: z._default(z.record(z.string(), lockedPack), {}),
  files: z._default(z.record(z.string(), z.string()), {}),
  settings: z._default(
    z.record(
      z.string(),
      z.array(
        z.object({
          format: z.enum(['json', 'json5', 'yaml', 'toml', 'markdown']),
          at: z.array(z.string()).check(z.minLength(1)),
          marker: z.optional(z.string()),
          sharedList: z.optional(z.string()),
          hash: z.string(),
        }),
      ),
    ),
    {},
  ),
});

function checked(data: Record<string, unknown>, file: string) {
  checkVersion(file, data.version, VERSION);
  return validate(lockSchema, data, file, 'Restore it from git, or delete it.');
}

/** After a merge conflict both branches' pins count. Of two for one pack, this branch's carries the other as `rival`. */
export function readLockedPacks(lockFile: string): LockedPacks {
  const [ours = {}, theirs = {}] = readLockHeads(lockFile).map((head) => checked(head, lockFile).packs);
  const both = Object.entries({ ...theirs, ...ours }).map(([name, pin]) => {
    const rival = Object.hasOwn(theirs, name) ? theirs[name] : undefined;
    return [name, rival && canonicalJson(rival) !== canonicalJson(pin) ? { ...pin, rival } : pin];
  });
  return Object.fromEntries(both);
}

/** What `tack.lock` says is ours. Anyone who can commit can write it, so it has no say outside the project. */
export function readLock(site: Site, disk = new Disk(site.root)): Owned {
  const text = readText(site.lockFile);
  // After a merge conflict both branches' records count, and the next run writes the file afresh.
  const sides = text === undefined ? [] : sidesOf(text).map((side) => ownedIn(side, site, disk));
  return { files: sides.flatMap(({ files }) => files), settings: sides.flatMap(({ settings }) => settings) };
}

function ownedIn(text: string, site: Site, disk: Disk): Owned {
  const { files, settings } = checked(parseToml(text, site.lockFile), site.lockFile);
  const root = realTarget(site.root);
  // Both sides are real paths, so comparing text is enough, and there can be thousands.
  const [inside, inGit] = [path.join(root, path.sep), path.join(root, '.git', path.sep)];
  const isWithin = (real: string) =>
    real.startsWith(inside) && !(real + path.sep).toLowerCase().startsWith(inGit.toLowerCase());
  const absolute = (file: string) => joinPath(site.root, file);
  return {
    files: Object.entries(files)
      .map(([file, hash]) => ({ file: absolute(file), hash }))
      .filter(({ file }) => isWithin(disk.realFile(file))),
    settings: Object.entries(settings)
      .flatMap(([file, list]) => list.map((setting) => ({ ...setting, file: absolute(file) })))
      .filter(({ file }) => isWithin(realTarget(file))),
  };
}

/** A lock that a formatter has been over needs no change. One with a merge conflict does. */
export function saysTheSame(lock: string, other: string): boolean {
  if (lock.includes('<<<<<<<')) return false;
  const [a, b] = [lock, other].map((text) => canonicalJson({ ...parseToml(text, 'tack.lock'), tackroom: null }));
  return a === b;
}

/** One sorted line per entry, so that the file is the same on every machine and merges well. */
export function formatLock(site: Site, owned: Owned, packs = readLockedPacks(site.lockFile)): string {
  const inside = path.join(site.root, path.sep);
  const byFile = <T extends { file: string }>(list: T[]) =>
    [
      ...groupBy(
        list.filter(({ file }) => file.startsWith(inside)),
        ({ file }) => formatKey([toPosix(file.slice(inside.length))]),
      ),
    ].sort(([a], [b]) => (a < b ? -1 : 1));
  const settings = byFile(owned.settings.filter(({ personal }) => !personal)).flatMap(([key, list]) => [
    `${key} = [`,
    ...list
      .map(({ format, at, marker, sharedList, hash }) => JSON.stringify({ format, at, marker, sharedList, hash }))
      .sort()
      .map((fields) => `  ${formatValue(JSON.parse(fields))},`),
    ']',
  ]);
  const pins = Object.entries(packs)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, { source, commit, version, hash }]) => [
      `[${formatKey(['packs', name])}]`,
      ...formatPairs({ source, ...(commit && { commit }), ...(version && { version }), hash }),
      '',
    ]);
  return [
    '# Written by tack. Commit it: it pins packs, and tells every clone which files and settings are generated.',
    `version = ${VERSION}`,
    writerLine(),
    '',
    ...pins,
    '[files]',
    ...byFile(owned.files).map(([key, [first]]) => `${key} = "${first?.hash}"`),
    '',
    '[settings]',
    ...settings,
    '',
  ].join('\n');
}
