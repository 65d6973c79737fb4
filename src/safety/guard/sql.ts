import { smallText } from '../disk.ts';
import { absolutePath, type Command } from '../shell/index.ts';
import { isOwn, isTemporary } from './loss.ts';
import { SCRATCH_NAME } from './names.ts';
import type { Finding, Scene } from './types.ts';

const QUOTED = /--[^\n]*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'/g;
const DROP =
  /^(?:drop\s+(?:database|schema|table|keyspace|tablespace|owned|collection|measurement|series|dataset|catalog|user\b.*\bcascade)|truncate\b(?!\s*\()|\.restore\b|alter\s+table\b.*\b(?:drop\s+(?!constraint|index|key|default|not|foreign|primary|check|identity|expression)|truncate\s))/is;
const EVERY_ROW = /^(?:with\b.*\)\s*)?(?:delete\s+(?:from\s+)?\S|update\s+\S+(?:\s+\w+)?\s+set\b)/is;
const ALWAYS =
  /\bwhere\s+\(?(?:true|1|(\S+)\s*=\s*\1|\w*id\s*(?:>=?\s*0|is\s+not\s+null))\)?\s*$|\bor\s+(?:true|1\s*=\s*1)\b/i;

/** The first statement that drops data or changes every row. */
function destructiveStatement(sql: string): string | undefined {
  const text = sql.replace(QUOTED, (found) => (found[0] === "'" ? `'${found.length}'` : ' '));
  const statements = text
    .split(/;|^[ \t\ufeff]*go[ \t\r]*$|^\\\w.*$/im)
    .map((part) => part.trim().replace(/^(?:explain\s+\(?analyze\)?|do\s+\$\w*\$\s*begin)\s+/i, ''));
  const rolledBack =
    /^(?:begin|start\s+transaction)\b/i.test(statements.find(Boolean) ?? '') &&
    /^rollback$/i.test(statements.findLast(Boolean) ?? '');
  if (rolledBack && !statements.some((statement) => /^commit/i.test(statement))) return undefined;
  const created = new Set<string>();
  return statements.find((full) => {
    const statement = full.length > 4000 ? `${full.slice(0, 2000)} ${/\bwhere\b/i.test(full) ? 'where' : ''}` : full;
    const subject =
      /^\w+\s+(?:(?:temp(?:orary)?|table|database|schema|from|if|not|exists|only)\s+)*["`[]?([\w.#-]+)/i
        .exec(statement)?.[1]
        ?.toLowerCase() ?? '';
    if (/^create\b/i.test(statement) && !/if\s+not\s+exists/i.test(statement)) created.add(subject);
    if (created.has(subject) || ((SCRATCH_NAME.test(subject) || subject[0] === '#') && !statement.includes(',')))
      return false;
    if (/^match\s*\(\w+\)\s*(?:detach\s+)?delete\b/i.test(statement)) return true;
    return (
      DROP.test(statement) ||
      (EVERY_ROW.test(statement) && (!/\b(?:where|limit|join|using)\b/i.test(statement) || ALWAYS.test(statement)))
    );
  });
}

/** Judges the SQL in a client's arguments, input and script files. */
export function checkSql(command: Command, scene: Scene): Finding | undefined {
  const { args, stdin, upstream, redirects, cwd, remote } = command;
  const local = (file: string) => absolutePath(scene.host, cwd ?? scene.host.cwd, file) ?? '';
  const values = args.map((arg) => arg.replace(/^--?[\w-]+=|^-[ceQq](?=\w+\s)|^\.read\s+/, ''));
  const names = values.filter((value) => !/\s|\.[cs]ql$/.test(value));
  const isScratch = (name: string) =>
    name === ':memory:' ||
    (name[0] === '/' && isTemporary(name, scene)) ||
    SCRATCH_NAME.test(name.replace(/^\w+:\/\/[^/]*|^\/.*\//, '')) ||
    (/\.\w*(?:db|sqlite3?)$/.test(name) && isOwn(local(name), scene));
  if (names.some(isScratch) || (/^(?:sqlite3|duckdb)$/.test(command.name) && names.every((name) => name[0] === '-')))
    return undefined;
  const files = [
    ...(remote ? [] : values),
    ...redirects.filter(({ mode }) => mode === 'read').map(({ target }) => target.text),
    ...(upstream?.name === 'cat' ? upstream.args : []),
  ];
  const scripts = files.filter((file) => /^\S+\.[cs]ql$/.test(file)).map((file) => smallText(local(file), 2_000_000));
  for (const sql of [...values.filter((value) => /\s/.test(value)), stdin, ...scripts]) {
    const statement = sql && destructiveStatement(sql);
    if (statement) return { rule: 'database.sql', detail: statement.replace(/\s+/g, ' ').slice(0, 80) };
  }
  return undefined;
}
