import { isDatabaseFile } from '../safety/guard/names.ts';

/** A database's latest rows may be in these alone, and one that belongs to another state of the file corrupts it. */
export const journalsOf = (file: string) => (isDatabaseFile(file) ? [`${file}-wal`, `${file}-journal`] : []);
