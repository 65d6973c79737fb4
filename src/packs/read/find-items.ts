import path from 'node:path';
import { FOLDERS } from '../../catalog/item.ts';
import { HARNESS_COPIES } from '../../harness/native/places.ts';
import { filesUnder, type Tree } from '../tree.ts';
import type { TextKind } from './entry.ts';
import { declared, type Plugin } from './plugins.ts';

export interface Found {
  kind: TextKind;
  file: string;
  /** Its path below its kind's folder, or a skill's folder name. */
  within: string;
  plugin: Plugin;
}

const { basename, dirname, join } = path.posix;
const NOT_AN_ITEM = /(^|\/)(readme|license|changelog|contributing)(\.[\w-]+)?\.md$/i;
/** Copies of a pack's skills for one harness, translations, and samples. */
const SECONDARY = /(^|\/)(\.[^/]+|docs?|i18n|translations|tests?|fixtures|examples?|dist|build)\//;

export const isSkillFile = (file: string) => /(^|\/)skill\.md$/i.test(file);

/** A plugin that is called after a harness is still a plugin. */
export const isSecondary = ({ file, plugin }: Found) =>
  SECONDARY.test(file.replace(/^(.*\/)?skills\//, '$1')) ||
  (!plugin.file && HARNESS_COPIES.test(`${dirname(dirname(file))}/`));

/** Every item file, in the order in which they get to choose names. */
export function findItems(tree: Tree, plugins: Plugin[], packName: string, skipped: string[]): Found[] {
  // ECC's other skill folders are translations and per-harness copies.
  const isEcc = tree.has('manifests/install-modules.json');
  const skillFiles = [...tree.keys()].filter((file) => isSkillFile(file) && (!isEcc || file.startsWith('skills/')));
  const skillFolders = new Set(skillFiles.map(dirname));
  const skills = skillFiles.map(
    (file): Found => ({
      kind: 'skill',
      file,
      within: dirname(file) === '.' ? packName : basename(dirname(file)),
      plugin: plugins.find(({ root }) => root === '.' || file.startsWith(`${root}/`)) as Plugin,
    }),
  );
  // In a lone skill, `agents/` and `rules/` are that skill's own files.
  const containers = plugins.filter(({ root, manifests }) => manifests.length > 0 || !skillFolders.has(root));
  const others = containers.flatMap((plugin) =>
    (['agent', 'command', 'rule', 'context'] as const).flatMap((kind) => {
      const places = [join(plugin.root, FOLDERS[kind]), ...declared(plugin, FOLDERS[kind], skipped).paths];
      return places
        .flatMap((place) => (tree.has(place) ? { file: place, within: basename(place) } : filesIn(tree, place)))
        .filter(({ file }) => (kind === 'command' ? /\.(md|toml)$/i : /\.mdc?$/i).test(file) && !NOT_AN_ITEM.test(file))
        .filter(({ file }) => !isSkillFile(file) && (dirname(file) === '.' || !skillFolders.has(dirname(file))))
        .map((found): Found => ({ ...found, kind, plugin }));
    }),
  );
  const rank = (found: Found) => {
    const group = found.kind !== 'skill' ? 1000 : isSecondary(found) ? 100 : 0;
    // At one depth, `skills/` goes before `skills-zh/`.
    return group + found.file.split('/').length + (/(^|\/)skills\//.test(found.file) ? 0 : 0.5);
  };
  const distinct = new Map([...others, ...skills].map((found) => [found.file, found]));
  return [...distinct.values()].sort((a, b) => rank(a) - rank(b) || (a.file < b.file ? -1 : 1));
}

function filesIn(tree: Tree, folder: string) {
  return filesUnder(tree, folder).map(([within]) => ({ file: join(folder, within), within }));
}
