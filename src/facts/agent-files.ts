import path from 'node:path';
import { CONFIG_FILE } from '../base/project.ts';
import { HARNESS_FOLDERS, INSTRUCTION_FILES, SETTINGS_FILES, SHARED_FOLDERS } from '../harness/surface-files.ts';

/** A harness's folder may also hold programs of the user's, which can use the project's code. */
const PROGRAM = /^(?:hooks|scripts)\/.*(?<!\.json)$/;

/**
 * Whether a file is a prompt or a setting for agents, where a name is only a word. Those in the same harness folder as
 * `target` are not: a skill's scripts use one another.
 */
export function isForAgents(root: string, file: string, target: string): boolean {
  const names = path.relative(root, file).split(path.sep);
  const last = names.at(-1) ?? '';
  if (last === CONFIG_FILE || SETTINGS_FILES.has(last) || INSTRUCTION_FILES.has(last)) return true;
  const at = names.findIndex(
    (name, i) => HARNESS_FOLDERS.has(name) || SHARED_FOLDERS.get(name)?.has(names[i + 1] ?? ''),
  );
  if (at < 0 || PROGRAM.test(names.slice(at + 1).join('/'))) return false;
  return !target.startsWith(path.join(root, ...names.slice(0, at + 1), path.sep));
}
