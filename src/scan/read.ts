import fs from 'node:fs';
import { errorCode } from '../base/errors.ts';
import { decode } from '../base/files.ts';
import type { Obstacle, Source } from './discover.ts';

const MAX_BYTES = 4 * 1024 * 1024;

const PROGRAM = /^(?:7f454c46|4d5a|c[ef]faedfe|cafebabe)/;

/** A file's text, as much of it as can be checked, and what stood in the way of the rest. */
export function readSource({ file, role }: Source): { text?: string; obstacle?: Obstacle } {
  const obstacle = (reason: string, kind: Obstacle['kind']) => ({ file, reason, kind });
  let bytes: Buffer;
  try {
    bytes = readStart(file);
  } catch (error) {
    return { obstacle: obstacle(`cannot be opened (${errorCode(error)})`, 'blocked') };
  }
  if (bytes.subarray(0, 8000).includes(0)) {
    if (PROGRAM.test(bytes.toString('hex', 0, 4))) return { obstacle: obstacle('a compiled program', 'blocked') };
    if (role === 'data') return { obstacle: obstacle('binary', 'skipped') };
    // One NUL must not hide a prompt or a script. Dropping them also makes the ASCII of a UTF-16 file readable.
    const text = decode(bytes).replace(/^\ufffd+|\0/g, '');
    return { text, obstacle: obstacle('binary or not UTF-8; only its plain text was checked', 'blocked') };
  }
  const decoded = decode(bytes.subarray(0, MAX_BYTES));
  // To Markdown and to a model a lone carriage return ends a line. To a shell it does not.
  const text = role === 'prompt' ? decoded.replace(/\r(?!\n)/g, '\n') : decoded;
  if (bytes.length <= MAX_BYTES) return { text };
  return {
    text,
    obstacle: obstacle('over 4 MB; only the first 4 MB were checked', role === 'data' ? 'skipped' : 'blocked'),
  };
}

function readStart(file: string): Buffer {
  const handle = fs.openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.min(fs.fstatSync(handle).size, MAX_BYTES + 1));
    return bytes.subarray(0, fs.readSync(handle, bytes));
  } finally {
    fs.closeSync(handle);
  }
}
