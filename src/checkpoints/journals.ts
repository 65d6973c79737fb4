import { isDatabaseFile } from '../safety/guard/names.ts';

const ENDINGS = ['-wal', '-shm', '-journal'];

/** A database's latest rows may be in these alone, and one that belongs to another state of the file corrupts it. */
export const journalsOf = (file: string) => (isDatabaseFile(file) ? ENDINGS.map((ending) => file + ending) : []);

/** The database that a journal belongs to. Any other file stands for itself. */
export function databaseOf(file: string): string {
  const database = file.slice(0, file.lastIndexOf('-'));
  return journalsOf(database).includes(file) ? database : file;
}
