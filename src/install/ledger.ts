import { readStored, writeStored } from '../base/stored.ts';
import type { Owned } from './entries.ts';
import type { Site } from './site.ts';

const VERSION = 1;

/** How a shared file looks without us. It applies while the file's bytes have one of `hashes`. */
export interface Backup {
  /** `null` when there was no such file. */
  original: string | null;
  hashes: string[];
}

/** The user's private record of one install. It holds whole copies of their settings files, keys included. */
export interface Ledger {
  root: string;
  owned: Owned;
  /** By real path. */
  backups: Record<string, Backup>;
  /** Folders that were there, empty, before us. */
  keptFolders: string[];
  /** Set while changes are being applied, so that the run after a crash knows to tidy up. */
  unfinished: boolean;
}

export function readLedger(site: Site): Ledger {
  const empty = {
    root: site.root,
    owned: { files: [], settings: [] },
    backups: {},
    keptFolders: [],
    unfinished: false,
  };
  return (
    readStored<Ledger>(site.ledgerFile, VERSION, `Run \`tack repair --scope ${site.scope}\` to make it again.`) ?? empty
  );
}

export function writeLedger(site: Site, ledger: Ledger): void {
  writeStored(site.ledgerFile, VERSION, ledger, { durable: true });
}
