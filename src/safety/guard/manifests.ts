import path from 'node:path';
import { peekJson, valueAt } from '../../base/json.ts';
import { realPath } from '../disk.ts';
import { type Command, readOptions } from '../shell/index.ts';
import { lossOf } from './loss.ts';
import type { Finding, Scene } from './types.ts';

/** `npm pkg delete` of a whole table, in a manifest that git could not give back. One entry is an ordinary edit. */
export async function checkManifest({ words, cwd }: Command, scene: Scene): Promise<Finding | undefined> {
  const options = readOptions(words, '-w --workspace --prefix -C');
  const [group, verb, ...keys] = options.operands.map(({ text }) => text);
  if (group !== 'pkg' || !/^(?:delete|rm)$/.test(verb ?? '') || cwd === undefined) return undefined;
  const folder = options.value('-w --workspace')?.text ?? '.';
  const file = realPath(path.resolve(cwd, folder, 'package.json'));
  const isTable = (key: string) => typeof valueAt(peekJson(file), [key]) === 'object';
  const tables = keys.filter(isTable);
  const loss = tables.length > 0 && (await lossOf({ root: file, spelled: file }, scene));
  return loss ? { rule: 'files.overwrite', ...loss, detail: `${tables.join(', ')} in ${loss.detail}` } : undefined;
}
