import path from 'node:path';
import { TackError } from '../../base/errors.ts';
import { formatFrontmatter } from '../../base/frontmatter.ts';
import { readBody, supportingFiles } from '../../catalog/content.ts';
import type { Digests, ItemOf } from '../../catalog/item.ts';
import { OWN_FOLDER } from '../../harness/native/places.ts';
import { type FileEntry, hashContent } from '../entries.ts';

/** A skill's files in a folder. `here` is how its text is to name that folder. */
export function skillFiles(skill: ItemOf<'skill'>, folder: string, here: () => string): FileEntry[] {
  if (skill.digests?.name !== skill.name) return readSkill(skill, folder, here);
  let contents: Map<string, string | Buffer> | undefined;
  const contentOf = (file: string) => {
    contents ??= new Map(readSkill(skill, folder, here).map((entry) => [entry.file, entry.content]));
    const content = contents.get(file);
    if (content === undefined) throw new TackError(`The cache has lost ${file}`, { hint: 'Run `tack sync`.' });
    return content;
  };
  return skill.digests.files.map(([name, hash, executable]) => {
    const file = folder + path.sep + name;
    return { file, hash, executable, read: () => contentOf(file) };
  });
}

function readSkill(skill: ItemOf<'skill'>, folder: string, here: () => string) {
  const { name, description, carried } = skill;
  const placed = (text: string) => text.replaceAll(OWN_FOLDER, here);
  const text = formatFrontmatter({ name, description, ...carried }, readBody(skill));
  return [
    { file: path.join(folder, 'SKILL.md'), content: placed(text), executable: false },
    ...supportingFiles(skill).map(({ name, content, executable }) => ({
      file: path.join(folder, name),
      content: /\.md$/i.test(name) && content.includes(OWN_FOLDER) ? placed(content.toString()) : content,
      executable,
    })),
  ];
}

/** `undefined` for a skill whose text depends on where it is installed. */
export function digestsOf(skill: ItemOf<'skill'>): Digests | undefined {
  let isPlaced = false;
  const files = readSkill(skill, '', () => {
    isPlaced = true;
    return '';
  });
  if (isPlaced) return undefined;
  return {
    name: skill.name,
    files: files.map(({ file, content, executable }) => [file, hashContent(content), executable]),
  };
}
