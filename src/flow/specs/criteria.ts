import path from 'node:path';
import { listFolder, readText } from '../../base/files.ts';
import { parseFrontmatter } from '../../base/frontmatter.ts';
import { checkVersion } from '../../base/stored.ts';

export const SPEC_VERSION = 1;

export interface Criterion {
  /** As in `AC-007`, however it was spelled. */
  id: string;
  text: string;
  /** In a plan, what it does to a criterion that the specs have already. */
  change: 'changed' | 'removed' | undefined;
  /** From 0; `end` is the line after its last. */
  line: number;
  end: number;
}

export const idOf = (number: string | number) => `AC-${String(Number(number)).padStart(3, '0')}`;
export const specsFolder = (root: string) => path.join(root, '.tack/specs');

/** As a list item, heading, table row or paragraph, with or without emphasis. */
const DEFINITION =
  /^\s*(?:(?:#{1,6} |[-*+] |\d+[.)] |\d+[、）]|\|)\s*)?(?:\[[ x]\] )?[*_`]{0,2}AC-(\d{1,6})[*_`]{0,2}\s*(?:[(（](changed|removed)[)）])?[*_`]{0,2}(?![\w,/])\s*[:：.|–—-]?[*_`]{0,2}(.*)$/i;
const NEW_BLOCK = /^\s*(?:$|#{1,6} |\||```|~~~)|^(?:[-*+]|\d+[.)]) |^\d+[、）]/;

/** Every criterion that Markdown defines, in order. Indented and wrapped lines belong to the one above. */
export function criteriaIn(markdown: string): Criterion[] {
  const found: Criterion[] = [];
  let fence: string | undefined;
  for (const [line, text] of markdown
    .replace(/\p{Zs}/gu, ' ')
    .split(/\r\n?|\n/)
    .entries()) {
    const marker = /^\s*(`{3,}|~{3,})/.exec(text)?.[1];
    if (marker && (!fence || marker.startsWith(fence))) fence = fence ? undefined : marker;
    if (fence || marker) continue;
    const [, number, change, rest = ''] = DEFINITION.exec(text) ?? [];
    const last = found.at(-1);
    if (number) {
      const words = rest.replace(/\|\s*$/, '').trim();
      found.push({
        id: idOf(number),
        text: words,
        change: change?.toLowerCase() as Criterion['change'],
        line,
        end: line + 1,
      });
    } else if (last && !NEW_BLOCK.test(text) && (last.end === line || (!last.text && last.end === line - 1))) {
      Object.assign(last, { text: `${last.text} ${text.trim()}`.trim(), end: line + 1 });
    }
  }
  return found.filter(({ text, change }) => text || change === 'removed');
}

function markdownIn(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? markdownIn(file) : entry.isFile() && /\.md$/i.test(file) ? [file] : [];
  });
}

/** The criteria in force, and the first number that neither they nor the archive have used. */
export function readSpecs(root: string) {
  const archive = path.join(specsFolder(root), `archive${path.sep}`);
  const all = markdownIn(specsFolder(root))
    .sort()
    .flatMap((file) => {
      const text = readText(file) ?? '';
      checkVersion(file, parseFrontmatter(text, file).data.tack_spec ?? SPEC_VERSION, SPEC_VERSION);
      return criteriaIn(text).map((criterion) => ({ ...criterion, file }));
    });
  return {
    criteria: all.filter(({ file }) => !file.startsWith(archive)),
    nextId: idOf(all.reduce((most, { id }) => Math.max(most, Number(id.slice(3))), 0) + 1),
  };
}
