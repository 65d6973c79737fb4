import fs from 'node:fs';
import { type Database, openDatabase, statementsOf } from '../base/database.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';

const MIGRATIONS = [
  `CREATE TABLE runs (
     seq INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     data TEXT NOT NULL,
     project TEXT AS (data ->> 'project') STORED,
     harness TEXT AS (data ->> 'harness') STORED,
     state TEXT AS (data ->> 'state') STORED,
     parent TEXT AS (data ->> 'parent') STORED,
     grouped TEXT AS (data ->> 'group') STORED,
     cwd TEXT AS (data ->> 'cwd') STORED,
     created INTEGER AS (data ->> 'createdAt') STORED
   );
   CREATE INDEX runs_by_project ON runs (project);
   CREATE INDEX runs_by_state ON runs (state);
   CREATE INDEX runs_by_cwd ON runs (cwd);
   CREATE INDEX runs_by_parent ON runs (parent) WHERE parent IS NOT NULL;
   CREATE INDEX runs_by_group ON runs (grouped) WHERE grouped IS NOT NULL;
   CREATE TABLE specs (run TEXT PRIMARY KEY, spec TEXT NOT NULL);
   CREATE TABLE scaffolding (worktree TEXT PRIMARY KEY, files TEXT NOT NULL);
   CREATE TABLE conversations (id TEXT PRIMARY KEY, run TEXT NOT NULL);
   CREATE TABLE events (id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, at INTEGER NOT NULL, data TEXT NOT NULL);
   CREATE INDEX events_by_run ON events (run);
   CREATE TABLE requests (id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, data TEXT NOT NULL);
   CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, sender TEXT, text TEXT NOT NULL);
   CREATE TABLE spend (
     run TEXT NOT NULL, model TEXT NOT NULL, at INTEGER NOT NULL,
     input INTEGER, cached INTEGER, output INTEGER, costUsd REAL, estimated INTEGER NOT NULL,
     PRIMARY KEY (run, model, at)
   );`,
  `CREATE INDEX runs_by_project_state ON runs (project, state);
   CREATE INDEX runs_with_worktrees ON runs (cwd) WHERE data ->> '$.worktree.path' NOT NULL AND data ->> '$.worktree.removed' ISNULL;
   CREATE INDEX runs_by_creation ON runs (created);
   CREATE INDEX spend_by_time ON spend (at);
   CREATE INDEX usage_by_run ON events (run) WHERE data ->> 'kind' = 'usage';`,
];

let current: { file: string; db: Database; prepared: ReturnType<typeof statementsOf> } | undefined;

/** For messages. */
export const DATABASE = 'runs/runs.db under TACK_HOME';

export const databaseFile = (host: Host) => dataPath(host, 'runs/runs.db');

export const openRuns = (file: string) => openDatabase(file, MIGRATIONS);

/** Whether there has ever been a run. Readers ask first, so that looking creates nothing. */
const hasRuns = (host: Host) => current?.file === databaseFile(host) || fs.existsSync(databaseFile(host));

function opened(host: Host) {
  const file = databaseFile(host);
  if (current?.file === file) return current;
  current?.db.close();
  current = undefined;
  const db = openRuns(file);
  current = { file, db, prepared: statementsOf(db) };
  return current;
}

export const database = (host: Host) => opened(host).db;

const prepared = (host: Host, sql: string) => opened(host).prepared(sql);

type Value = string | number | null;

export function select<Row>(host: Host, sql: string, ...values: Value[]): Row[] {
  return hasRuns(host) ? (prepared(host, sql).all(...values) as Row[]) : [];
}

/** Returns the id of an inserted row. */
export function execute(host: Host, sql: string, ...values: Value[]): number {
  return Number(prepared(host, sql).run(...values).lastInsertRowid);
}
