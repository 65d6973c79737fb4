import fs from 'node:fs';
import path from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { decodeStrictly } from '../../base/files.ts';
import { parseFrontmatter } from '../../base/frontmatter.ts';
import { isRecord } from '../../base/schema.ts';
import { listVault } from '../index/writer.ts';
import { type Kind, LIMITS } from '../memory.ts';
import { ECC_SCHEMA, readMemoryFile, SCHEMA } from '../memory-file.ts';
import type { Found, Incoming } from './import.ts';

/** The `type` that a harness gives its own notes. */
const KIND_OF_TYPE: Record<string, Kind> = {
  user: 'preference',
  feedback: 'lesson',
  project: 'context',
  reference: 'fact',
};
/** A line of a table of contents, which says nothing that the note it points to does not. */
const POINTER = /^[-*] +\[[^\]\n]+\]\([^):\n]+\.md\).*$/gm;

/** A Markdown file or a folder of them: a vault of ours or ECC's, or the notes that a harness keeps. */
export function readMarkdown(source: string): Found {
  const isFolder = fs.statSync(source).isDirectory();
  const files = isFolder
    ? listVault(source)
        .files.sort()
        .map((name) => path.join(source, name))
    : [source];
  const found: Found = { incoming: [], skipped: [] };
  for (const file of files) {
    try {
      if (isFolder && !fs.lstatSync(file).isFile()) throw new Error('Links are not followed.');
      found.incoming.push(...readNote(file));
    } catch (error) {
      found.skipped.push({ origin: file, reason: errorMessage(error).replace(file, 'This file') });
    }
  }
  return found;
}

function readNote(file: string): Incoming[] {
  const text = decodeStrictly(fs.readFileSync(file), file);
  const { data, body } = parseFrontmatter(text, file);
  const key = fs.realpathSync(file);
  if (data.schema === SCHEMA || data.schema === ECC_SCHEMA) {
    const memory = readMemoryFile({ scope: 'project', folder: path.dirname(key) }, key);
    const scope = typeof data.scope === 'string' ? data.scope : undefined;
    return [
      {
        origin: file,
        key,
        draft: { title: memory.title, body: memory.body || '-', kind: memory.kind, scope },
        copy: { id: memory.id, text },
      },
    ];
  }
  const createdAt = fs.statSync(file).mtime.toISOString();
  const stem = path.basename(file, path.extname(file));
  const note = (title: string, content: string, part = ''): Incoming[] => {
    if (content.replace(/^#.*$/gm, '').trim() === '') return [];
    const type = data.type ?? (isRecord(data.metadata) ? data.metadata.type : undefined);
    const draft = { title: title.slice(0, LIMITS.title), body: content, kind: KIND_OF_TYPE[String(type)] };
    return [{ origin: file, key: key + part, draft, createdAt }];
  };
  const headingOf = (content: string) => /^\s*#+[ \t]+(.+)/.exec(content)?.[1];
  if (stem.toLowerCase() !== 'memory') {
    const title = String(data.name ?? data.title ?? headingOf(body) ?? stem);
    return note(title, [data.description, body].filter(Boolean).join('\n\n'));
  }
  const seen = new Map<string, number>();
  return body
    .replace(POINTER, '')
    .split(/^(?=## )/m)
    .flatMap((section) => {
      const title = headingOf(section) ?? stem;
      seen.set(title, (seen.get(title) ?? 0) + 1);
      return note(title, section, `#${title}#${seen.get(title)}`);
    });
}
