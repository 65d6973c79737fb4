import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import * as is from '../base/shape.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { Spend } from './model.ts';
import { isSpend } from './shapes.ts';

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

const isImported = is.record<ImportedSpend>({
  session: is.string,
  at: is.number,
  project: is.string,
  harness: is.string,
  model: is.string,
  spend: isSpend,
});

const fileOf = (host: Host) => dataPath(host, 'imported-spend.json');

export const readImportedSpend = (host: Host) =>
  readStored(fileOf(host), VERSION, is.record({ conversations: is.list(isImported) }))?.conversations ?? [];

export const writeImportedSpend = (host: Host, conversations: ImportedSpend[]) =>
  writeStored(fileOf(host), VERSION, { conversations });
