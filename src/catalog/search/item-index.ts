import fs from 'node:fs';
import path from 'node:path';
import { connect, transaction } from '../../base/database.ts';
import { decode, ifPresent, listFolder, TEMPORARY_SUFFIX, writePrivate } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import type { Host } from '../../base/host.ts';
import { dataPath, packagePath } from '../../base/paths.ts';
import { queryTerms, type TextIndex, textIndex, textIndexSchema } from '../../base/text-search.ts';
import { BUILT_IN, type Item, TEAM, USER } from '../item.ts';
import { synonymGroups } from './synonyms.ts';

// One row for each passage of an item: its name, a trigger, a stretch of its body. A row's id says which, and how long
// the passage is, so the ids that hold a term are all that ranking needs.
const [PASSAGE_BITS, LENGTH_BITS] = [8, 4];
const PASSAGES = 2 ** PASSAGE_BITS;
const LENGTHS = 2 ** LENGTH_BITS;
export const NAME = 0;
export const DESCRIPTION = 1;
export const OTHER_NAMES = 2;
export const FIRST_BODY = 248;
/** Groups of synonyms are stored like items, before them, so that they are matched with the same stemming. */
export const FIRST_ITEM = 1024;

const FIELDS = ['text'] as const;
const BODY_CHARS = 12_000;
const OTHER_BODY_CHARS = 3000;
const KEPT_INDEXES = 8;
/** Packs are pinned; the files of these sources can change under the same path. */
const EDITED_IN_PLACE = [TEAM, USER];
const COMPILED_INDEX = 'dist/catalog.db';

export type ItemIndex = TextIndex<'text'>;

export const ownerOf = (row: number) => row >>> (PASSAGE_BITS + LENGTH_BITS);
export const passageOf = (row: number) => (row >>> LENGTH_BITS) % PASSAGES;
export const lengthOf = (row: number) => row % LENGTHS;

function put(index: ItemIndex, owner: number, passage: number, text: string): void {
  const length = passage < FIRST_BODY ? Math.min(LENGTHS - 1, queryTerms(text).length) : 0;
  index.put((owner * PASSAGES + passage) * LENGTHS + length, { text });
}

function putItem(index: ItemIndex, position: number, item: Item): void {
  const oldNames = item.replaces.map((id) => id.slice(id.indexOf(':') + 1));
  const heads = [item.name, item.description, [...oldNames, ...item.stacks].join(' '), ...item.triggers];
  for (const [passage, text] of heads.slice(0, FIRST_BODY).entries()) put(index, FIRST_ITEM + position, passage, text);
  if (item.kind === 'mcp') return;
  const body = decode(ifPresent(() => fs.readFileSync(item.file)) ?? new Uint8Array())
    .replace(/^---\r?\n[\s\S]*?\n---/, '')
    .slice(0, item.source === BUILT_IN ? BODY_CHARS : OTHER_BODY_CHARS);
  const lines = body.split('\n');
  const step = Math.max(8, Math.ceil(lines.length / (PASSAGES - FIRST_BODY)));
  for (let i = 0; i * step < lines.length; i++) {
    put(index, FIRST_ITEM + position, FIRST_BODY + i, lines.slice(i * step, (i + 1) * step).join('\n'));
  }
}

function open(file: string): ItemIndex {
  const db = connect(file, 1000);
  // Fails here, and not at the first search, if the file is damaged.
  db.prepare('SELECT 1 FROM passages');
  return textIndex(db, 'passages', FIELDS);
}

function fill(index: ItemIndex, items: readonly Item[], from: number): void {
  transaction(index.db, () => {
    for (const [i, item] of items.entries()) putItem(index, from + i, item);
  });
  index.db.exec("INSERT INTO passages (passages) VALUES ('optimize'); VACUUM");
  index.db.close();
}

/** At build time, for the built-in items in their compiled order. */
export function compileIndex(items: readonly Item[]): void {
  const file = packagePath(COMPILED_INDEX);
  fs.rmSync(file, { force: true });
  const db = connect(file, 0);
  db.exec(`PRAGMA synchronous = OFF; CREATE TABLE names (list TEXT); ${textIndexSchema('passages', FIELDS)}`);
  db.prepare('INSERT INTO names VALUES (?)').run(JSON.stringify(items.map(({ kind, name }) => `${kind}:${name}`)));
  const index = textIndex(db, 'passages', FIELDS);
  transaction(db, () => {
    for (const [group, words] of synonymGroups().entries()) {
      for (const [passage, word] of words.entries()) put(index, group, passage, word);
    }
  });
  fill(index, items, 0);
}

/**
 * The index for these items, and the item at each of its positions. Team and pack items are added to a copy of the
 * built-in index, so that all scores compare; the copy is kept until they change. Close `index.db` after use.
 */
export function openIndex(host: Host, items: readonly Item[]): { index: ItemIndex; indexed: (Item | undefined)[] } {
  const builtIn = new Map<string, Item>();
  const others: Item[] = [];
  for (const item of items) {
    if (item.source === BUILT_IN) builtIn.set(`${item.kind}:${item.name}`, item);
    else others.push(item);
  }
  const compiled = open(packagePath(COMPILED_INDEX));
  const ids: string[] = JSON.parse((compiled.db.prepare('SELECT list FROM names').get() as { list: string }).list);
  const indexed = [...ids.map((id) => builtIn.get(id)), ...others];
  if (others.length === 0) return { index: compiled, indexed };
  compiled.db.close();
  return { index: openExtended(host, others, ids.length), indexed };
}

function openExtended(host: Host, items: readonly Item[], from: number): ItemIndex {
  const changed = (file: string) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  const stamps = items.map((item) => [
    item.file,
    item.description,
    item.triggers,
    EDITED_IN_PLACE.includes(item.source) && changed(item.file),
  ]);
  const folder = dataPath(host, 'cache/catalog');
  const file = path.join(folder, `${shortHash(JSON.stringify([changed(packagePath(COMPILED_INDEX)), stamps]))}.db`);
  try {
    if (fs.existsSync(file)) return open(file);
  } catch {
    // A damaged copy is made again.
  }

  const draft = `${file}.${process.pid}${TEMPORARY_SUFFIX}`;
  writePrivate(draft, fs.readFileSync(packagePath(COMPILED_INDEX)));
  fill(open(draft), items, from);
  fs.renameSync(draft, file);
  const stored = listFolder(folder).map(({ name }) => path.join(folder, name));
  stored.sort((a, b) => (changed(b) ?? 0) - (changed(a) ?? 0));
  for (const old of stored.slice(KEPT_INDEXES)) fs.rmSync(old, { force: true });
  return open(file);
}
