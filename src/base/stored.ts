import fs from 'node:fs';
import { TackError, unlessItFails } from './errors.ts';
import { entryAt, ifPresent, readText, writePrivate } from './files.ts';
import { isRecord } from './schema.ts';
import type { Shape } from './shape.ts';

/**
 * Reads a small JSON record that `writeStored` wrote under `TACK_HOME`. A damaged one, as a power cut or an edit can
 * leave, fails this call only: it is set aside, and `hint` says what the user has to make up for.
 */
export function readStored<T>(file: string, version: number, fits: Shape<T>, hint = 'Try again.'): T | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  const record = recordIn(text, file, version, fits);
  if (record === undefined) throw new DamagedRecord(`A damaged record was set aside as ${setAside(file)}.`, { hint });
  return record;
}

/** For a record that is made again when it is missing: a damaged one counts as none. */
export function readDisposable<T>(file: string, version: number, fits: Shape<T>): T | undefined {
  return recordIn(readText(file) ?? '', file, version, fits);
}

export class DamagedRecord extends TackError {}

function recordIn<T>(text: string, file: string, version: number, fits: Shape<T>): T | undefined {
  // The parser's message quotes the file, which may hold a secret.
  const record: unknown = unlessItFails(() => JSON.parse(text));
  if (!isRecord(record) || typeof record.version !== 'number') return undefined;
  checkVersion(file, record.version, version);
  return fits(record) ? record : undefined;
}

/** A free name, so that what was set aside earlier stays. */
export function asideName(file: string): string {
  let kept = `${file}.damaged`;
  for (let n = 2; entryAt(kept); n++) kept = `${file}.${n}.damaged`;
  return kept;
}

/** Returns the file's new name. */
export function setAside(file: string): string {
  const kept = asideName(file);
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
