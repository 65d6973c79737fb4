import fs from 'node:fs';
import path from 'node:path';
import { entryAt, makePrivateFolder, writeAtomic } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { readStored, writeStored } from '../base/stored.ts';

const VERSION = 1;

/** A file as it was before it was retired. */
export interface Original {
  file: string;
  copy: string;
  /** The home folder or project that it belongs to. */
  root: string;
  /** For a settings file, which stayed without ECC's hooks: the hash of what was left. */
  left?: string;
}

const isOriginal = is.record<Original>({ file: is.string, copy: is.string, root: is.string, left: is.optionalString });

export const backupFolder = (host: Host) => dataPath(host, 'ecc-backup');
const listFile = (host: Host) => dataPath(host, 'migrated/ecc/originals.json');

export const readOriginals = (host: Host) =>
  readStored(
    listFile(host),
    VERSION,
    is.record({ originals: is.list(isOriginal) }),
    `The copies are still in ${backupFolder(host)}.`,
  )?.originals ?? [];

export const writeOriginals = (host: Host, originals: Original[]) =>
  writeStored(listFile(host), VERSION, { originals }, { durable: true });

/** Copies each file to its own path below the backup folder, and lists it. An earlier copy is never replaced. */
export function backUp(host: Host, files: (Omit<Original, 'copy'> & { withoutOurs?: Buffer })[]): void {
  if (files.length === 0) return;
  makePrivateFolder(backupFolder(host));
  const made = files.map(({ file, root, left, withoutOurs }) => {
    const first = path.join(backupFolder(host), path.relative(path.parse(file).root, file));
    let copy = first;
    for (let n = 2; entryAt(copy); n++) copy = `${first}.${n}`;
    writeAtomic(copy, withoutOurs ?? fs.readFileSync(file), {
      mode: fs.statSync(file).mode,
      durable: left !== undefined,
    });
    return { file, copy, root, left };
  });
  writeOriginals(host, [...readOriginals(host), ...made]);
}
