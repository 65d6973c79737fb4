import fs from 'node:fs';
import path from 'node:path';
import { realTarget } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { readLedger } from './ledger.ts';
import { readLock } from './lock-file.ts';
import { installedSites } from './site.ts';

/** The real paths of the whole files that are on record as ours, for the installs that apply at a file or folder. */
export function installedFiles(host: Host, place: string): Set<string> {
  const cwd = fs.statSync(place).isDirectory() ? place : path.dirname(place);
  const records = installedSites({ ...host, cwd }).flatMap((site) => [readLock(site), readLedger(site).owned]);
  return new Set(records.flatMap(({ files }) => files.map(({ file }) => realTarget(file))));
}
