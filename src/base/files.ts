import fs from 'node:fs';
import path from 'node:path';
import { errorCode, TackError } from './errors.ts';

const ABSENT = new Set(['ENOENT', 'ENOTDIR']);

/** Runs a file operation, giving `undefined` when the file is not there. Any other failure is thrown. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (ABSENT.has(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

const UTF8 = new TextDecoder();

/** UTF-8 text without its byte order mark. */
export function decode(bytes: Uint8Array): string {
  return UTF8.decode(bytes);
}

/** For text that is kept or handed to an agent, where GBK or UTF-16 read as UTF-8 would be nonsense without a sign. */
export function decodeStrictly(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new TackError(`${file}: it is not UTF-8 text.`, { hint: 'Save it as UTF-8.', cause });
  }
}

export const readStrictly = (file: string) => ifPresent(() => decodeStrictly(fs.readFileSync(file), file));

export function readText(file: string): string | undefined {
  try {
    return ifPresent(() => decode(fs.readFileSync(file)));
  } catch (error) {
    // Node leaves the path out when the read, and not the open, fails.
    (error as NodeJS.ErrnoException).path ??= file;
    throw error;
  }
}

/** What is at a path, without following a link there. */
export function entryAt(file: string): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
}

/** Some file systems keep times to two seconds, so a file that changed just now could change again and keep them. */
export const hasSettled = (changedAt: number, now: number) => now - changedAt >= 2500;

export function listFolder(folder: string): fs.Dirent[] {
  return ifPresent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** The file that a write to this path would reach, even through a link whose target does not exist yet. */
export function realTarget(file: string): string {
  if (path.dirname(file) === file) return file;
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const parent = () => realTarget(path.dirname(file));
  if (!entryAt(file)) return path.join(parent(), path.basename(file));
  return ifPresent(() => fs.realpathSync.native(file)) ?? realTarget(path.resolve(parent(), fs.readlinkSync(file)));
}

export const TEMPORARY_SUFFIX = '.tack-tmp';

/**
 * Replaces a file whole or not at all. Links are written through, and an existing file keeps its mode and owner.
 * `durable` also waits for the disk, for content that could not be made again after a power cut.
 */
export function writeAtomic(
  file: string,
  content: string | Uint8Array,
  options: { mode?: number; durable?: boolean } = {},
): void {
  const target = realTarget(file);
  const existing = ifPresent(() => fs.statSync(target, { throwIfNoEntry: false }));
  const mode = options.mode ?? existing?.mode;
  const temporary = `${target}.${process.pid}${TEMPORARY_SUFFIX}`;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.writeFileSync(temporary, content, { mode, flush: options.durable });
    if (existing && process.getuid?.() === 0) fs.chownSync(temporary, existing.uid, existing.gid);
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, target);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    (error as NodeJS.ErrnoException).path = file;
    throw error;
  }
}

/** Writes a file under `TACK_HOME` that only the user can read. */
export function writePrivate(file: string, content: string | Uint8Array, options: { durable?: boolean } = {}): void {
  makePrivateFolder(path.dirname(file));
  writeAtomic(file, content, { ...options, mode: 0o600 });
}
