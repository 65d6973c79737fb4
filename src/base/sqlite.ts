import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import { packagePath, upFrom } from './paths.ts';

const PACKAGE = '@photostructure/sqlite';
const PREBUILD = `prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`;

let loaded: Pick<typeof Sqlite, 'DatabaseSync'> | undefined;

/**
 * The native module, on first use. The package's own entry takes ten times as long to find this same file, a tenth of
 * a short command, so it is left for musl and for builds from source.
 */
export function sqlite() {
  if (loaded) return loaded;
  const usesMusl = fs.existsSync('/etc/alpine-release');
  const prebuild = [...upFrom(packagePath())]
    .map((folder) => `${folder}/node_modules/${PACKAGE}/${PREBUILD}`)
    .find(fs.existsSync);
  const addon = { exports: {} };
  if (prebuild && !usesMusl) process.dlopen(addon, path.toNamespacedPath(prebuild));
  else addon.exports = createRequire(import.meta.filename)(PACKAGE);
  loaded = addon.exports as typeof Sqlite;
  return loaded;
}
