import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';

const PACKAGE = '@photostructure/sqlite';
const PREBUILD = `prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`;

let loaded: Pick<typeof Sqlite, 'DatabaseSync'> | undefined;

/**
 * The native module, on first use. The package's own entry takes ten times as long to find this same file, a tenth of
 * a short command, so it is left for musl and for builds from source.
 */
export function sqlite() {
  if (loaded) return loaded;
  const require = createRequire(import.meta.filename);
  const usesMusl = fs.existsSync('/etc/alpine-release');
  const prebuild = require.resolve
    .paths(PACKAGE)
    ?.map((folder) => path.join(folder, PACKAGE, PREBUILD))
    .find(fs.existsSync);
  loaded = require(prebuild && !usesMusl ? prebuild : PACKAGE) as typeof Sqlite;
  return loaded;
}
