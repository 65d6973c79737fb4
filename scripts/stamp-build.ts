import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { BUILD_FILE, type Build } from '../src/base/build.ts';
import { shortHash } from '../src/base/hash.ts';
import { VERSION } from '../src/base/version.ts';
import { readFolder } from '../src/packs/fetch/folder.ts';
import { hashTree } from '../src/packs/tree.ts';

const DECIDE_OUTPUT = [
  'catalog',
  'src/harness/layouts',
  'src/harness/dialects',
  'src/install/render',
  'src/packs/read',
];

/** Records which build this is, once the bundle is written. */
export function stampBuild() {
  const args = ['log', '-1', '--abbrev=7', '--format=%cd.%h', '--date=format-local:%Y%m%d%H%M%S'];
  const options = { encoding: 'utf8', env: { ...process.env, TZ: 'UTC' } } as const;
  const commit = fs.existsSync('.git') && spawnSync('git', args, options).stdout?.trim();
  const hashOf = (...folders: string[]) => shortHash(folders.map((folder) => hashTree(readFolder(folder).tree)).join());
  const release = commit ? `${VERSION}+${commit}` : VERSION;
  const build: Build = { release, id: hashOf('dist/cli'), output: hashOf(...DECIDE_OUTPUT) };
  fs.writeFileSync(BUILD_FILE, JSON.stringify(build));
}
