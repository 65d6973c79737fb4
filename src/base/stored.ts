import fs from 'node:fs';
import { TackError } from './errors.ts';
import { ifPresent, readText, writePrivate } from './files.ts';
import { isRecord } from './schema.ts';

/**
 * Reads a small JSON record that `writeStored` wrote under `TACK_HOME`. A damaged one, as a power cut can leave, fails
 * this call only: it is set aside, and `hint` says what the user has to make up for.
 */
export function readStored<T>(file: string, version: number, hint = 'Try again.'): T | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {
    // The parser's message quotes the file, which may hold a secret.
  }
  const keys = isRecord(record) ? Object.keys(record) : [];
  if (isRecord(record) && keys.length > 0) checkVersion(file, record.version, version);
  // Every record has fields beside its version.
  if (keys.length < 2) throw new TackError(`A damaged record was set aside as ${setAside(file)}.`, { hint });
  return record as T;
}

/** Returns the file's new name. */
export function setAside(file: string): string {
  const kept = `${file}.damaged`;
  ifPresent(() => fs.renameSync(file, kept));
  return kept;
}

export function writeStored(file: string, version: number, record: object, options: { durable?: boolean } = {}): void {
  writePrivate(file, `${JSON.stringify({ ...record, version })}\n`, options);
}

export function checkVersion(file: string, found: unknown, supported: number): void {
  if (found === supported) return;
  const isNewer = typeof found === 'number' && found > supported;
  throw new TackError(`${file} has format version ${JSON.stringify(found)}; this tackroom reads ${supported}.`, {
    hint: isNewer ? 'Upgrade tackroom.' : `Restore the file, or set its version to ${supported}.`,
  });
}
