import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, realTarget } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { isInside } from '../base/paths.ts';
import type { Owned } from './entries.ts';
import { type Backup, type Ledger, peekLedger } from './ledger.ts';
import { ledgerFiles, type Site, userLedgerFile } from './site.ts';

// Some harnesses take hooks only from the home folder. There, one entry serves every install that wants it: each
// records it, and the last to let go takes it out.

/** Whether a file of this site's can be another install's too. */
export const isInHome = (site: Site, file: string) =>
  site.scope === 'user' || !file.startsWith(site.root.endsWith(path.sep) ? site.root : site.root + path.sep);

/** What the other installs hold in these files, with the freshest record of how each looked without any of us. */
export function heldByOthers(site: Site, files: string[]): Pick<Ledger, 'backups' | 'keptFolders'> & Owned {
  const wanted = new Set(files.filter((file) => isInHome(site, file)));
  const ledgers = (wanted.size > 0 ? ledgerFiles(site.host) : [])
    .filter((file) => file !== site.ledgerFile)
    .flatMap((ledgerFile) => {
      const ledger = peekLedger(ledgerFile);
      // A project that was deleted without an uninstall holds nothing.
      if (!ledger || !fs.existsSync(ledger.root)) return [];
      const isShared = ({ file }: { file: string }) =>
        wanted.has(file) && (ledgerFile === userLedgerFile(site.host) || !isInside(ledger.root, file));
      const settings = ledger.owned.settings.filter((record) => isShared(record) && !record.consentFor);
      const held = { ...ledger, files: ledger.owned.files.filter(isShared), settings };
      return held.files.length + settings.length > 0 ? held : [];
    });
  const backups = ledgers.map(({ settings, backups }) => {
    const held = new Set(settings.map(({ file }) => realTarget(file)));
    return Object.fromEntries(Object.entries(backups).filter(([real]) => held.has(real)));
  });
  return {
    files: ledgers.flatMap((ledger) => ledger.files),
    settings: ledgers.flatMap((ledger) => ledger.settings),
    keptFolders: ledgers.flatMap((ledger) => ledger.keptFolders),
    backups: backups.reduce(withFreshest, {}),
  };
}

/** Of two backups of one file, the second counts only if it describes the file as it is now. */
export function withFreshest(first: Ledger['backups'], second: Ledger['backups']): Ledger['backups'] {
  const isFresh = ([real, { hashes }]: [string, Backup]) =>
    hashes.includes(shortHash(ifPresent(() => fs.readFileSync(real)) ?? ''));
  return { ...second, ...first, ...Object.fromEntries(Object.entries(second).filter(isFresh)) };
}
