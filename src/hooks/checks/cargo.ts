import fs from 'node:fs';
import path from 'node:path';
import { entryAt, readText, realTarget } from '../../base/files.ts';
import type { Host } from '../../base/host.ts';
import { isInside, upFrom } from '../../base/paths.ts';

/**
 * Cargo's sandbox lets it make nothing at the workspace's root, so the lock is made here. It builds in the user's folder
 * for that if there is one, and otherwise in the cache: a `target-dir` in its settings could point anywhere.
 */
export function prepareCargo(cwd: string, top: string, { env }: Host, cache: string) {
  const isRoot = (folder: string) =>
    fs.existsSync(path.join(folder, 'Cargo.lock')) ||
    /^\s*\[workspace\b/m.test(readText(path.join(folder, 'Cargo.toml')) ?? '');
  const root = [...upFrom(cwd)].find((folder) => isInside(top, folder) && isRoot(folder)) ?? cwd;
  const lock = path.join(root, 'Cargo.lock');
  if (!entryAt(lock)) fs.writeFileSync(lock, 'version = 3\n', { flag: 'wx' });
  const usual = env.CARGO_TARGET_DIR ? path.resolve(cwd, env.CARGO_TARGET_DIR) : path.join(root, 'target');
  const target = fs.existsSync(usual) && realTarget(usual) === usual ? usual : cache;
  return { writes: [lock, target], sandboxEnv: { CARGO_TARGET_DIR: target } };
}
