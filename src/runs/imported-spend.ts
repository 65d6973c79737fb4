import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { Spend } from './model.ts';

const VERSION = 1;

/** What a conversation cost by another tool's reckoning. */
export interface ImportedSpend {
  session: string;
  at: number;
  project: string;
  harness: string;
  model: string;
  spend: Spend;
}

const fileOf = (host: Host) => dataPath(host, 'imported-spend.json');

export const readImportedSpend = (host: Host) =>
  readStored<{ conversations: ImportedSpend[] }>(fileOf(host), VERSION)?.conversations ?? [];

export const writeImportedSpend = (host: Host, conversations: ImportedSpend[]) =>
  writeStored(fileOf(host), VERSION, { conversations });
