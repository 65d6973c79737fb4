import type { Scope } from '../base/config/config.ts';
import { sha256 } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import type { Project } from '../base/project.ts';
import * as is from '../base/shape.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { ItemOf } from '../catalog/item.ts';
import type { CachedPack } from '../catalog/outside/pack-cache.ts';

const VERSION = 1;

interface Where {
  host: Host;
  scope: Scope;
  project: Project;
}

/** By install, then by pack: hashes of what this user agreed to run. It is never in a file that a clone brings along. */
type Consents = Record<string, Record<string, string[]> | undefined>;

const isConsentFile = is.record<{ installs: Consents }>({ installs: is.table(is.optional(is.table(is.strings))) });

const consentFile = (host: Host) => dataPath(host, 'pack-consent.json');
const installKey = ({ scope, project }: Where) => (scope === 'user' ? 'user' : project.mainRoot);
const readAll = (host: Host) =>
  readStored(consentFile(host), VERSION, isConsentFile, 'Run `tack sync` to consent again.')?.installs ?? {};

/** Hooks can load any file of their pack, so consent to them ends when any file changes. */
export const hooksToken = (pack: CachedPack) => sha256(`hooks ${pack.hash}`);

export function serverToken(pack: CachedPack, { name, server }: ItemOf<'mcp'>): string {
  const runsPackFiles = 'command' in server && server.command === 'tack';
  return sha256(JSON.stringify([name, server, runsPackFiles && pack.hash]));
}

export function consentsTo(where: Where, pack: string): string[] {
  const packs = readAll(where.host)[installKey(where)] ?? {};
  return Object.hasOwn(packs, pack) ? (packs[pack] as string[]) : [];
}

/** Only after a person has approved. With `undefined`, every consent to the pack ends. */
export async function recordConsent(where: Where, pack: string, tokens: string[] | undefined): Promise<void> {
  const { withLock } = await import('../base/lock.ts');
  await withLock(dataPath(where.host, 'locks/pack-consent'), () => {
    const all = readAll(where.host);
    const packs = { ...all[installKey(where)], [pack]: tokens && [...consentsTo(where, pack), ...tokens] };
    writeStored(consentFile(where.host), VERSION, { installs: { ...all, [installKey(where)]: packs } });
  });
}
