import fs from 'node:fs';
import path from 'node:path';
import { type Database, statementsOf, transaction } from '../../base/database.ts';
import { errorMessage } from '../../base/errors.ts';
import { ifPresent, listFolder } from '../../base/files.ts';
import { textIndex } from '../../base/text-search.ts';
import { sketchOf } from '../likeness.ts';
import { type Memory, nameKey } from '../memory.ts';
import { readMemoryFile } from '../memory-file.ts';
import { signalsOf } from '../ranking/signals.ts';
import { relationsOf } from '../relations.ts';
import { withoutSecrets } from '../screen.ts';
import type { Vault } from '../vaults.ts';
import { FIELDS } from './tables.ts';

/** Files per transaction, so that another process's save never waits long behind a rebuild. */
const BATCH = 200;

export interface IndexedVault extends Vault {
  key: number;
}

export const isMemoryFile = (name: string) => /\.md$/i.test(name) && !/(^|\/)(\.[^/]*|readme\.md)$/i.test(name);

/** Names from the vault's top, with `/` between folders. */
export function listVault(folder: string): { files: string[]; folders: string[] } {
  const files: string[] = [];
  const folders = [''];
  for (const parent of folders) {
    for (const entry of listFolder(path.join(folder, parent))) {
      if (entry.isDirectory() && !entry.name.startsWith('.')) folders.push(`${parent}${entry.name}/`);
      else if (isMemoryFile(entry.name)) files.push(parent + entry.name);
    }
  }
  return { files, folders };
}

const statsOf = (vault: Vault, name: string) =>
  ifPresent(() => fs.lstatSync(`${vault.folder}/${name}`, { throwIfNoEntry: false }));
const stampOf = (stats: fs.Stats | undefined) => stats && `${stats.size}:${stats.ctimeMs}`;

const FIND = 'SELECT row, stamp FROM files WHERE vault = ? AND name = ?';
const STAMPS = 'SELECT json_group_array(json_array(name, stamp)) AS pairs FROM files WHERE vault = ?';
const ADD_PROBLEM = 'INSERT INTO files (vault, name, stamp, problem) VALUES (?, ?, ?, ?)';
const ADD_FILE = `INSERT INTO files
  (vault, name, stamp, id, title_key, kind, status, targets, tags, created, day, length, traits)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const ADD_COPY = 'INSERT INTO copies VALUES (?, ?)';
const ADD_RELATION = 'INSERT INTO relations VALUES (?, ?, ?, ?)';
const REMOVALS = [
  'DELETE FROM files WHERE row = ?',
  'DELETE FROM copies WHERE row = ?',
  'DELETE FROM relations WHERE row = ?',
  'INSERT INTO removals (row) VALUES (?)',
];

/** Brings the index in line with the files. It only ever records what is on disk, so any number may run at once. */
export function indexWriter(db: Database) {
  const texts = textIndex(db, 'texts', FIELDS);
  const prepared = statementsOf(db);
  const known = (vault: IndexedVault, name: string) =>
    prepared(FIND).get(vault.key, name) as { row: number; stamp: string } | undefined;

  function add(vault: IndexedVault, name: string, stamp: string, memory: Memory): void {
    const { id, title, body, kind, status, tags } = memory;
    const { subject, day, traits } = signalsOf(memory);
    const facts = [id, nameKey(title), kind, status, memory.targetHarnesses.join(), JSON.stringify(tags)];
    const signals = [Date.parse(memory.createdAt), day, Buffer.byteLength(body), traits];
    const row = Number(prepared(ADD_FILE).run(vault.key, name, stamp, ...facts, ...signals).lastInsertRowid);
    prepared(ADD_COPY).run(row, JSON.stringify(memory));
    const heading = [title, ...tags, memory.entityType ?? ''].join(' ');
    texts.put(row, { title: heading, subject, body, sketch: sketchOf(memory).join(' ') });
    for (const { type, target } of relationsOf(memory)) prepared(ADD_RELATION).run(row, type, target, nameKey(target));
  }

  function update(vault: IndexedVault, name: string): void {
    const [stats, before] = [statsOf(vault, name), known(vault, name)];
    const stamp = stampOf(stats);
    if (stamp === before?.stamp) return;
    if (before) {
      for (const removal of REMOVALS) prepared(removal).run(before.row);
      texts.remove(before.row);
    }
    if (!stats || !stamp) return;
    let memory: Memory;
    try {
      memory = withoutSecrets(readMemoryFile(vault, path.join(vault.folder, name), stats));
    } catch (error) {
      prepared(ADD_PROBLEM).run(vault.key, name, stamp, errorMessage(error));
      return;
    }
    add(vault, name, stamp, memory);
  }

  function updateAll(vault: IndexedVault, names: string[], deadline = Number.POSITIVE_INFINITY): void {
    for (let start = 0; start < names.length && (start === 0 || Date.now() < deadline); start += BATCH) {
      transaction(db, () => {
        for (const name of names.slice(start, start + BATCH)) update(vault, name);
      });
    }
  }

  return {
    /** Looks at these files only. */
    check(vault: IndexedVault, names: Iterable<string>): void {
      const changed = [...names].filter((name) => stampOf(statsOf(vault, name)) !== known(vault, name)?.stamp);
      updateAll(vault, changed);
    },
    /**
     * Looks at every file, new and removed ones first. Work left at the deadline, a `Date.now()` time, waits for
     * the next sweep.
     */
    sweep(vault: IndexedVault, files: string[], deadline = Number.POSITIVE_INFINITY): void {
      const indexed = new Map<string, string>(JSON.parse((prepared(STAMPS).get(vault.key) as { pairs: string }).pairs));
      const added = files.filter((name) => !indexed.has(name)).sort();
      const present = indexed.size > files.length - added.length ? new Set(files) : undefined;
      const removed = present ? [...indexed.keys()].filter((name) => !present.has(name)) : [];
      updateAll(vault, [...removed, ...added], deadline);
      const isEdited = (name: string) => indexed.has(name) && indexed.get(name) !== stampOf(statsOf(vault, name));
      updateAll(
        vault,
        files.filter((name) => Date.now() < deadline && isEdited(name)),
        deadline,
      );
    },
  };
}
