import fs from 'node:fs';
import { TackError } from '../../base/errors.ts';
import { ifPresent, listFolder } from '../../base/files.ts';
import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { readStored, writeStored } from '../../base/stored.ts';
import { HOUR_MS } from '../../base/time.ts';

const VERSION = 1;
const KEEP_MS = { refused: 24 * HOUR_MS, granted: HOUR_MS };
const ID_LENGTH = 8;

/** A refused call. Its id only names it: what grants it is a person's answer at a terminal. */
export interface Refusal {
  /** Of the folder and the exact call. The id is its start. */
  hash: string;
  /** The command, or the tool and its files, without secrets. */
  call: string;
  cwd: string;
  /** By rule, what would be lost. */
  harms: Record<string, string>;
  at: number;
}

const isRefusal = is.record<Refusal>({
  hash: is.string,
  call: is.string,
  cwd: is.string,
  harms: is.table(is.string),
  at: is.number,
});

type Stage = keyof typeof KEEP_MS;

export const idOf = (hash: string) => hash.slice(0, ID_LENGTH);

const fileOf = (host: Host, stage: Stage, id: string) => dataPath(host, 'approvals', stage, `${id}.json`);

function read(host: Host, stage: Stage, id: string): Refusal | undefined {
  const refusal = /^[0-9a-f]+$/.test(id) ? readStored(fileOf(host, stage, id), VERSION, isRefusal) : undefined;
  return refusal && host.now() - refusal.at < KEEP_MS[stage] ? refusal : undefined;
}

export function recordRefusal(host: Host, refusal: Refusal): void {
  writeStored(fileOf(host, 'refused', idOf(refusal.hash)), VERSION, refusal);
}

export function forgetOldRefusals(host: Host): void {
  for (const stage of ['refused', 'granted'] as const) {
    for (const { name } of listFolder(dataPath(host, 'approvals', stage))) {
      const file = dataPath(host, 'approvals', stage, name);
      const changed = ifPresent(() => fs.statSync(file).mtimeMs) ?? host.now();
      if (host.now() - changed > KEEP_MS.refused) fs.rmSync(file, { force: true });
    }
  }
}

/** Newest first. */
export function listRefusals(host: Host): Refusal[] {
  const ids = listFolder(dataPath(host, 'approvals/refused')).map(({ name }) => name.replace('.json', ''));
  return ids.flatMap((id) => read(host, 'refused', id) ?? []).sort((a, b) => b.at - a.at);
}

export function findRefusal(host: Host, id: string): Refusal {
  const refusal = read(host, 'refused', id.toLowerCase());
  if (refusal) return refusal;
  throw new TackError(`No refusal with the id ${id} is waiting.`, {
    hint: 'They are kept for a day. `tack allow` lists them.',
  });
}

export function grant(host: Host, refusal: Refusal): void {
  const id = idOf(refusal.hash);
  writeStored(fileOf(host, 'granted', id), VERSION, { ...refusal, at: host.now() });
  fs.rmSync(fileOf(host, 'refused', id), { force: true });
}

/** Uses up the grant for this call. Of two calls at once, only the one that removes the file gets it. */
export function takeGrant(host: Host, hash: string): Refusal | undefined {
  const granted = read(host, 'granted', idOf(hash));
  if (granted?.hash !== hash) return undefined;
  return ifPresent(() => fs.unlinkSync(fileOf(host, 'granted', idOf(hash))) ?? granted);
}
