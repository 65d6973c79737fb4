import type { IndexedRelation } from './index/reader.ts';
import type { Memory, MemoryScope } from './memory.ts';
import { observationsOf } from './relations.ts';
import type { MemoryStore } from './store.ts';

export interface GraphNode {
  /** For a name that nothing has yet, the name itself. */
  id: string;
  title: string;
  /** The entity's type, else the memory's kind, else `missing`. */
  type: string;
  observations: string[];
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: string; type: string; to: string }[];
  /** True when nodes were left out to stay within the limit. */
  truncated: boolean;
}

export interface Link {
  type: string;
  /** Absent when nothing has that name. */
  id?: string;
  title: string;
}

const MAX_NODES = 500;
const MAX_LINKS = 100;

/** A memory with what it points to and what points to it. */
export function readMemory(store: MemoryStore, name: string, scope?: MemoryScope) {
  return store.reading(() => {
    const { row, ...memory } = store.find(name, scope);
    const relations = store.index.relations(store.keys(), [row]);
    const link = (type: string, other: number | null, title: string): Link => {
      const found = store.at(other ?? 0);
      return { type, id: found?.id, title: found?.title ?? title };
    };
    const some = (keep: (relation: IndexedRelation) => boolean) => relations.filter(keep).slice(0, MAX_LINKS);
    return {
      memory,
      links: some(({ source }) => source === row).map(({ type, resolved, target }) => link(type, resolved, target)),
      backlinks: some(({ resolved }) => resolved === row).map(({ type, source }) => link(type, source, '')),
    };
  });
}

export interface GraphQuery {
  /** An id or title to start from. Without it: every entity, and every memory that has a relation. */
  around?: string;
  depth?: number;
  /** Follow only relations of these types. */
  types?: string[];
  limit?: number;
}

export function readGraph(store: MemoryStore, { around, depth = 1, types, limit = MAX_NODES }: GraphQuery): Graph {
  return store.reading(() => {
    const vaults = store.keys();
    const related = (rows?: number[]) =>
      store.index.relations(vaults, rows).filter(({ type }) => !types || types.includes(type));
    const ends = (relations: IndexedRelation[]) =>
      relations.flatMap(({ source, resolved }) => [source, resolved ?? source]);
    const rows = new Set(
      around === undefined
        ? [...ends(related()), ...store.index.rows({ vaults, kinds: ['entity'], statuses: ['active'] })]
        : [store.find(around).row],
    );
    for (let step = 0; around !== undefined && step < depth && rows.size <= limit; step++) {
      const known = rows.size;
      for (const row of ends(related([...rows]))) rows.add(row);
      if (rows.size === known) break;
    }

    const memories = new Map<number, Memory>();
    const drawn = [...rows].slice(0, limit);
    const found = store.allAt(drawn);
    for (const [i, row] of drawn.entries()) {
      const memory = found[i];
      if (memory) memories.set(row, memory);
    }
    const nodes = new Map([...memories.values()].map((memory) => [memory.id, nodeOf(memory)]));
    const edges = related([...memories.keys()]).flatMap(({ source, type, target, resolved }) => {
      const [from, to] = [memories.get(source)?.id, resolved === null ? target : memories.get(resolved)?.id];
      if (!from || !to) return [];
      if (!nodes.has(to)) nodes.set(to, { id: to, title: to, type: 'missing', observations: [] });
      return [{ from, type, to }];
    });
    return { nodes: [...nodes.values()], edges, truncated: rows.size > limit };
  });
}

function nodeOf({ id, title, kind, entityType, body }: Memory): GraphNode {
  return { id, title, type: entityType ?? kind, observations: kind === 'entity' ? observationsOf(body) : [] };
}

export function toMermaid({ nodes, edges }: Graph): string {
  // Mermaid reads markup, directives and quotes inside labels, so all but plain characters become its entity codes.
  const label = (text: string) =>
    `"${text.replace(/[^\p{L}\p{M}\p{N} _.,/()-]/gu, (mark) => `#${mark.codePointAt(0)};`)}"`;
  const names = new Map(nodes.map(({ id }, i) => [id, `n${i}`]));
  return [
    'flowchart LR',
    ...nodes.map(({ id, title, type }) => `  ${names.get(id)}[${label(`${title} (${type})`)}]`),
    ...edges.map(({ from, type, to }) => `  ${names.get(from)} -->|${label(type)}| ${names.get(to)}`),
  ].join('\n');
}
