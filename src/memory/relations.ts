import type { Memory } from './memory.ts';

export interface Relation {
  type: string;
  /** An id or a title. */
  target: string;
}

const PLAIN_LINK = 'links_to';

const WIKI_LINK = /\[\[([^\s[\]|][^[\]|\n]{0,199})(?:\|[^\]\n]{0,200})?\]\]/g;
const TYPED_LINE = /^[-*] +([^[\]\n]{1,80}?):? +\[\[([^\n]{1,200})\]\][ \t]*$/;
const CODE = /^```[\s\S]*?^```|`[^`\n]*`/gm;

export function formatRelation({ type, target }: Relation): string {
  return `- ${type} [[${target}]]`;
}

function typedRelation(line: string): Relation | undefined {
  const [, type, target] = TYPED_LINE.exec(line) ?? [];
  return type && target && !target.includes(']]') ? { type, target: target.replace(/\|.*/, '').trim() } : undefined;
}

/** What a memory points to: `links`, `superseded_by`, each `- type [[Title]]` line and any other `[[Title]]`. */
export function relationsOf(memory: Pick<Memory, 'links' | 'supersededBy' | 'body'>): Relation[] {
  const lines = memory.body.includes('[[') ? memory.body.replace(CODE, '').split('\n') : [];
  const written = lines.flatMap(
    (line) =>
      typedRelation(line) ??
      [...line.matchAll(WIKI_LINK)].map(([, target = '']) => ({ type: PLAIN_LINK, target: target.trim() })),
  );
  return [
    ...memory.links.map((target) => ({ type: PLAIN_LINK, target })),
    ...(memory.supersededBy ? [{ type: 'superseded_by', target: memory.supersededBy }] : []),
    ...written,
  ];
}

/** The list items of a body that are not relations. */
export function observationsOf(body: string): string[] {
  return body
    .split(/\n(?![ \t])/)
    .filter((item) => /^[-*] /.test(item) && !typedRelation(item))
    .map((item) => item.slice(2).replaceAll('\n  ', '\n').trim());
}

export function formatObservation(observation: string): string {
  return `- ${observation.trim().replace(/\r?\n/g, '\n  ')}`;
}
