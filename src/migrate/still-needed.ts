import path from 'node:path';
import { entryAt, readText } from '../base/files.ts';
import { toPosix } from '../base/paths.ts';
import type { Installed } from './files.ts';
import type { Registered } from './hooks.ts';

/** A harness's own settings. Whoever wrote them, the user's permissions and servers are in there now. */
const SETTINGS = ['config.toml', 'settings.json', 'settings.local.json', 'hooks.json', 'mcp.json'];
const INSTRUCTIONS = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'QWEN.md'];

/** Of one harness folder's unedited files, those without which something that stays would break. */
export function stillNeeded(files: Installed[], registered: Registered[]): Installed[] {
  const [first] = files;
  if (!first) return [];
  const { folder, root } = first;
  const nameOf = (file: string) => toPosix(path.relative(folder, file));
  const unedited = files.filter(({ state }) => state === 'unedited');
  const edited = files.flatMap(({ file, state }) => (state === 'edited' ? file : []));
  const instructions = [folder, root]
    .flatMap((place) => INSTRUCTIONS.map((name) => path.join(place, name)))
    .filter((file) => !unedited.some((one) => one.file === file));
  const staying = [...SETTINGS.map((name) => path.join(folder, name)), ...instructions, ...edited];
  // ECC's own hooks are taken out before its files go.
  const text = registered
    .flatMap(({ hooks }) => hooks)
    .reduce(
      (rest, { command }) => rest.replaceAll(JSON.stringify(command), ''),
      staying.map((file) => (entryAt(file)?.isDirectory() ? '' : readText(file))).join('\n'),
    );

  // A skill's files, and scripts, load one another.
  const skills = files.flatMap(({ file }) => /^(.*\/)SKILL\.md$/.exec(nameOf(file))?.[1] ?? []);
  const groupOf = (file: string, name = nameOf(file)) =>
    /^(?:scripts|hooks)\//.test(name) ? 'scripts' : (skills.find((skill) => name.startsWith(skill)) ?? name);
  const isUsed = (name: string) => SETTINGS.includes(name) || (name.includes('/') && text.includes(name));
  const used = unedited.flatMap(({ file }) => (isUsed(nameOf(file)) ? file : []));
  const groups = new Set([...edited, ...used].map((file) => groupOf(file)));
  return unedited.filter(({ file }) => groups.has(groupOf(file)));
}
