import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { listFolder, readStrictly, realTarget } from '../../base/files.ts';
import { FOLDERS, type Item, KINDS, type Kind } from '../item.ts';
import { parseItem } from '../parse.ts';
import { itemFiles } from '../read-folder.ts';
import { checkItem } from './item-checks.ts';
import { checkLinks } from './links.ts';
import { checkOverlap } from './overlap.ts';

export interface LintFinding {
  severity: 'error' | 'warning';
  check: 'format' | 'size' | 'link' | 'duplicate';
  file: string;
  message: string;
}

/** An item with the text of its file. */
export type Linted = Item & { text: string };

const SKILL_FILE = 'SKILL.md';

/** The item files at a path: one file, one skill, a folder of one kind or of skills, or a folder like `catalog/`. */
function filesAt(target: string): [Kind, string][] {
  const kindIn = (folder: string) => KINDS.find((kind) => FOLDERS[kind] === path.basename(folder));
  if (!fs.statSync(target).isDirectory()) return [[kindIn(path.dirname(target)) ?? 'skill', target]];
  if (fs.existsSync(path.join(target, SKILL_FILE))) return [['skill', path.join(target, SKILL_FILE)]];
  const ofKind = (root: string, kind: Kind) => itemFiles(root, kind).map((file): [Kind, string] => [kind, file]);
  const only = kindIn(target);
  const files = only ? ofKind(path.dirname(target), only) : KINDS.flatMap((kind) => ofKind(target, kind));
  if (files.length > 0) return files;
  const skills = listFolder(target).map(({ name }): [Kind, string] => ['skill', path.join(target, name, SKILL_FILE)]);
  return skills.filter(([, file]) => fs.existsSync(file));
}

/**
 * Checks the items at a path. `known` are the items that they may name, and should not repeat. `copies` are the real
 * paths of files that a setup made from those, which are counted and not checked.
 */
export function lintPath(target: string, known: readonly Item[], copies: ReadonlySet<string>) {
  const findings: LintFinding[] = [];
  const items: Linted[] = [];
  let checked = 0;
  const files = filesAt(target);
  const written = files.filter(([, file]) => !copies.has(realTarget(file)));
  for (const [kind, file] of written) {
    if (!fs.existsSync(file) && listFolder(path.dirname(file)).length === 0) continue;
    checked++;
    try {
      const text = readStrictly(file);
      if (text === undefined) throw new Error(`The folder has no ${SKILL_FILE}; harnesses need that exact name.`);
      items.push({ ...parseItem(kind, text, file, 'lint'), text });
    } catch (error) {
      const message = errorMessage(error)
        .replace(file, '')
        .replace(/^:(\d+)/, 'line $1')
        .replace(/^: /, '');
      findings.push({ severity: 'error', check: 'format', file, message });
    }
  }
  // A checked item takes the place of a known one with its name.
  const ids = new Set(items.map(({ kind, name }) => `${kind}:${name}`));
  const others = known.filter(({ kind, name }) => !ids.has(`${kind}:${name}`));
  const all = [...items, ...others];
  findings.push(
    ...items.flatMap((item) => [...checkItem(item), ...checkLinks(item, all)]),
    ...checkOverlap(items, others),
  );
  findings.sort((a, b) => (a.file < b.file ? -1 : Number(a.file > b.file)));
  return { checked, installed: files.length - written.length, findings };
}
