import fs from 'node:fs';
import path from 'node:path';
import { entryAt, readText } from '../../base/files.ts';
import { isInside, upFrom } from '../../base/paths.ts';

/** Cargo writes its lock and `target` at the workspace's root, where its sandbox lets it make nothing. */
export function prepareCargo(cwd: string, top: string): string[] {
  const isRoot = (folder: string) =>
    fs.existsSync(path.join(folder, 'Cargo.lock')) ||
    /^\s*\[workspace\b/m.test(readText(path.join(folder, 'Cargo.toml')) ?? '');
  const root = [...upFrom(cwd)].find((folder) => isInside(top, folder) && isRoot(folder)) ?? cwd;
  const [lock, target] = [path.join(root, 'Cargo.lock'), path.join(root, 'target')];
  if (!entryAt(lock)) fs.writeFileSync(lock, 'version = 3\n', { flag: 'wx' });
  if (!entryAt(target)) fs.mkdirSync(target, { recursive: true });
  return [lock, target];
}
