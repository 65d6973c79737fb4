import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../../base/files.ts';
import type { Flow } from '../model.ts';
import { slugOf } from '../slug.ts';
import { type Criterion, criteriaIn, idOf, readSpecs, SPEC_VERSION, specsFolder } from './criteria.ts';

const head = (title: string) => `---\ntack_spec: ${SPEC_VERSION}\n---\n\n# ${title.replace(/\s+/g, ' ')}\n\n`;
const lineOf = ({ id, text }: Criterion) => `- ${id}: ${text}`;

/** A plan may name a criterion again, as in a table of tests. The first mention defines it. */
export function plannedCriteria(plan: string): Criterion[] {
  const seen = new Set<string>();
  return criteriaIn(plan).filter(({ id }) => !seen.has(id) && seen.add(id));
}

/** Why a plan's criteria cannot be filed: one of its numbers means something else in the specs. */
export function criteriaProblem(root: string, plan: string): string | undefined {
  const { criteria, nextId } = readSpecs(root);
  const kept = new Map(criteria.map(({ id, text }) => [id, text]));
  const clashes = plannedCriteria(plan).filter(({ id, text, change }) => !change && (kept.get(id) ?? text) !== text);
  if (clashes.length === 0) return undefined;
  const ids = clashes.map(({ id }) => id);
  return `The specs already use ${ids.join(', ')}. Number new criteria from ${nextId}, or write "${ids[0]} (changed): ..." to replace one.`;
}

/** The new text of each spec that the approved plan changes, and of the archive's record of that. Writes nothing. */
export function archiveChange(flow: Flow): Record<string, string> {
  const plan = flow.planApproval?.text ?? '';
  const planned = plannedCriteria(plan);
  if (planned.length === 0) return {};
  const { criteria, nextId } = readSpecs(flow.root);
  const name =
    /^\W{0,2}Spec\W{0,2}[:：][*_` ]*(\S.*)/im.exec(plan)?.[1]?.replace(/(?:\.md)?[*_` ]*$/, '') ?? flow.request;
  const home = path.join(specsFolder(flow.root), `${slugOf(path.basename(name))}.md`);
  const texts: Record<string, string> = {};
  const textOf = (file: string) => texts[file] ?? ifPresent(() => fs.readFileSync(file, 'utf8')) ?? head(name);
  /** Puts lines in place of a criterion, or else after the file's last one. Every other line stays as it is. */
  const edit = (file: string, id: string | undefined, replacement: string[]) => {
    const text = textOf(file);
    const lines = text.trimEnd().split(/\r\n?|\n/);
    const present = criteriaIn(text);
    const old = present.find((criterion) => criterion.id === id);
    if (old) lines.splice(old.line, old.end - old.line, ...replacement);
    else if (/^\s*[-*+] /.test(lines[present.at(-1)?.line ?? -1] ?? ''))
      lines.splice(present.at(-1)?.end ?? 0, 0, ...replacement);
    else lines.push('', ...replacement);
    texts[file] = [...lines, ''].join(/\r\n?/.exec(text)?.[0] ?? '\n');
  };

  let spare = Math.max(Number(nextId.slice(3)) - 1, ...planned.map(({ id }) => Number(id.slice(3))));
  const record = planned.flatMap((criterion) => {
    const { id, text, change } = criterion;
    const old = criteria.find((other) => other.id === id);
    if (change === 'removed' ? !old : old?.text === text) return [];
    if (old && change) {
      edit(old.file, id, change === 'removed' ? [] : [lineOf(criterion)]);
      return change === 'removed' ? `- ${id} (removed): ${old.text}` : `- ${id} (changed): ${text}\n  Was: ${old.text}`;
    }
    // Merged work may have taken the number since the plan was approved.
    const added = old ? { ...criterion, id: idOf(++spare) } : criterion;
    edit(home, undefined, [lineOf(added)]);
    return lineOf(added) + (old ? `\n  Planned as ${id}.` : '');
  });
  if (record.length === 0) return {};
  return {
    ...texts,
    [path.join(specsFolder(flow.root), 'archive', `${flow.id}.md`)]: `${head(flow.request)}${record.join('\n')}\n`,
  };
}
