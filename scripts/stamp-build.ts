import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { BUILD_FILE, type Build } from '../src/base/build.ts';
import { shortHash } from '../src/base/hash.ts';
import { VERSION } from '../src/base/version.ts';

/** Records which build this is, once the bundle is written. */
export function stampBuild() {
  const args = ['log', '-1', '--abbrev=7', '--format=%cd.%h', '--date=format-local:%Y%m%d%H%M%S'];
  const options = { encoding: 'utf8', env: { ...process.env, TZ: 'UTC' } } as const;
  const commit = fs.existsSync('.git') && spawnSync('git', args, options).stdout?.trim();
  const code = fs.readdirSync('dist/cli').map((name) => fs.readFileSync(`dist/cli/${name}`));
  const build: Build = { release: commit ? `${VERSION}+${commit}` : VERSION, id: shortHash(Buffer.concat(code)) };
  fs.writeFileSync(BUILD_FILE, JSON.stringify(build));
}
