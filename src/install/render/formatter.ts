import path from 'node:path';
import { peekJson, valueAt } from '../../base/json.ts';
import { isInside, toPosix } from '../../base/paths.ts';
import { namesIn } from '../../safety/disk.ts';
import type { Output } from './output.ts';

const FORMATTED = /\.(?:md|jsonc?|json5|ya?ml|[cm]?[jt]s)$/;

/** Prettier would fail the project's format check on our files, or rewrite them so that they count as edited. */
export function keepFromPrettier(output: Output): void {
  const { scope, root } = output.place;
  if (scope !== 'project' || !usesPrettier(root)) return;
  const files = [...output.files, ...output.settings.filter(({ format }) => format !== 'markdown')]
    .map(({ file }) => file)
    .filter((file) => FORMATTED.test(file) && isInside(root, file));
  // Whole folders, so that the list is short and stays the same when an item is added.
  const patterns = files.map((file) => `/${toPosix(path.relative(root, file)).split('/').slice(0, 2).join('/')}`);
  output.settings.push({
    file: path.join(root, '.prettierignore'),
    format: 'markdown',
    at: ['tackroom'],
    value: [...new Set([...patterns, '/.tack'])].sort().join('\n'),
    ifTaken: 'claim',
  });
}

function usesPrettier(root: string): boolean {
  const manifest = peekJson(path.join(root, 'package.json'));
  return (
    namesIn(root).some((name) => /^(?:\.prettierrc|prettier\.config\.)/.test(name)) ||
    [['prettier'], ['devDependencies', 'prettier']].some((keys) => valueAt(manifest, keys) !== undefined)
  );
}
