import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { REPO, type Sandbox } from '../support/index.ts';
import { filledIn, movedToNow, withPlaceholders } from './placeholders.ts';
import { REFUSED } from './tour.ts';

// A sample is a whole home folder as one text file. Each part starts with `=== <kind> <path>`, where the kind is a
// file's mode, `sqlite` for a dump, `index` for git's index, or a git object's type. `=> N` repeats the Nth part's text.

export const SAMPLES = path.join(REPO, 'test/fixtures/stored');
export const RELEASES = fs.existsSync(SAMPLES) ? fs.readdirSync(SAMPLES).filter((name) => /^\d/.test(name)) : [];

/** Locks, search indexes that are built again, and what git or the stand-in agent keeps for itself. */
const LEFT_OUT =
  /\/(?:locks|engine|memory\/index|cache\/catalog|objects)\/|[/.]lock$(?<!tack\.lock|export\.lock)|-(?:wal|shm)$|\.git\/(?:.*\/)?(?:hooks\/|logs\/|description|\w+_(?:HEAD|EDITMSG))|\.stand-in-/;

export const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .sort();

const gitIn = (box: Sandbox, folder: string, args: string[], input?: string) =>
  execFileSync('git', ['--git-dir', folder, ...args], { cwd: box.root, env: box.env, input, encoding: 'utf8' });

/** Every object of every git store under a folder. */
export function gitObjects(box: Sandbox, under: string) {
  const stores = filesUnder(under)
    .map((file) => path.dirname(file))
    .filter((folder) => ['HEAD', 'objects'].every((name) => fs.existsSync(path.join(folder, name))));
  return [...new Set(stores)].flatMap((store) => {
    const listed = gitIn(box, store, ['cat-file', '--batch-all-objects', '--batch-check']);
    return [...listed.matchAll(/^(\w+) (\w+)/gm)].map(([, id, kind]) => [
      kind,
      store,
      gitIn(box, store, ['cat-file', '-p', id]),
    ]);
  });
}

function sqlOf(file: string) {
  const db = new DatabaseSync(file);
  const schema = db.prepare('SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL').all();
  const rows = schema
    .filter(({ type, name }) => type === 'table' && !name.startsWith('sqlite_'))
    .flatMap(({ name }) => {
      const columns = db.prepare('SELECT name FROM pragma_table_info(?)').all(name);
      const values = columns.map((column) => `quote("${column.name}")`).join(` || ', ' || `);
      return db.prepare(`SELECT 'INSERT INTO ${name} VALUES (' || ${values} || ')' AS sql FROM ${name}`).all();
    });
  const { user_version } = db.prepare('PRAGMA user_version').get();
  db.close();
  const statements = [...schema.filter(({ name }) => !name.startsWith('sqlite_')), ...rows].map(({ sql }) => sql);
  return `${['PRAGMA journal_mode = WAL', `PRAGMA user_version = ${user_version}`, ...statements].join(';\n')};\n`;
}

function partOf(box: Sandbox, file: string) {
  if (file.endsWith('.db')) return ['sqlite', file, sqlOf(file)];
  if (path.basename(file) === 'index') return ['index', file, gitIn(box, path.dirname(file), ['ls-files', '-s'])];
  return [(fs.statSync(file).mode & 0o777).toString(8), file, fs.readFileSync(file, 'utf8')];
}

export const stamped = (text: string) => `-- recorded at ${Date.now()}\n${text}`;

export function recordSample(box: Sandbox) {
  const files = filesUnder(box.home).filter((file) => !LEFT_OUT.test(file));
  const parts = [...gitObjects(box, box.home), ...files.map((file) => partOf(box, file))];
  // Git's index is filled last, when its store is whole.
  parts.sort(([a], [b]) => Number(a === 'index') - Number(b === 'index'));
  const text = parts.map(([kind, file, body], i) => {
    const first = parts.findIndex((part) => part[2] === body);
    return `\n=== ${kind} ${path.relative(box.home, file)}${first < i ? ` => ${first}\n` : `\n${body}`}`;
  });
  const calls = REFUSED.map((line) => JSON.stringify([box.project, 'shell', line]));
  const paths = files.flatMap((file) => [file, path.dirname(file), path.dirname(path.dirname(file))]);
  return stamped(withPlaceholders(text.join(''), box, [...new Set(paths), ...calls]));
}

/** A recorded file with this sandbox's paths, and a function that makes its times recent. */
export function readRecording(box: Sandbox, file: string) {
  const text = filledIn(fs.readFileSync(file, 'utf8'), box);
  const [recordedAt, now] = [Number(/\d+/.exec(text)[0]), Date.now()];
  return { text, recent: (part: string) => movedToNow(part, recordedAt, now) };
}

/** Quicker than starting git for each. */
function writeObject(store: string, kind: string, text: string) {
  const entries = [...text.matchAll(/^0?(\d+) \w+ (\w+)\t(.*)$/gm)];
  const tree = entries.flatMap(([, mode, id, name]) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(id, 'hex')]);
  const content = kind === 'tree' ? Buffer.concat(tree) : Buffer.from(text);
  const whole = Buffer.concat([Buffer.from(`${kind} ${content.length}\0`), content]);
  const id = createHash('sha1').update(whole).digest('hex');
  for (const folder of [`objects/${id.slice(0, 2)}`, 'refs'])
    fs.mkdirSync(path.join(store, folder), { recursive: true });
  fs.writeFileSync(path.join(store, 'objects', id.slice(0, 2), id.slice(2)), deflateSync(whole));
}

/** Fills an empty sandbox with what a release left behind. */
export function restoreSample(box: Sandbox, release: string) {
  const { text, recent } = readRecording(box, path.join(SAMPLES, release, 'home.txt'));
  const parts = text
    .split('\n=== ')
    .slice(1)
    .map((part) => /^(\w+) ([^\n]*?)(?: => (\d+))?\n(.*)/s.exec(part).slice(1));
  for (const [kind, name, same, own] of parts) {
    const body = same === undefined ? own : parts[same][3];
    const file = path.join(box.home, name);
    const isPrivate = file.startsWith(box.data) && !name.includes('/worktrees/');
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: isPrivate ? 0o700 : 0o755 });
    if (/^\d/.test(kind)) {
      const [target, content] = isPrivate ? [recent(file), recent(body)] : [file, body];
      fs.writeFileSync(target, content, { mode: Number.parseInt(kind, 8) });
    } else if (kind === 'sqlite') {
      const db = new DatabaseSync(file);
      db.exec(`PRAGMA synchronous = OFF; ${recent(body)}`);
      db.close();
    } else if (kind === 'index') gitIn(box, path.dirname(file), ['update-index', '--index-info'], body);
    else writeObject(file, kind, body);
  }
  return box;
}
