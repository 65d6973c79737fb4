import fs from 'node:fs';
import type { Host } from '../host.ts';
import { dataPath } from '../paths.ts';
import type { Project } from '../project.ts';
import * as is from '../shape.ts';
import { readStored, writeStored } from '../stored.ts';

const VERSION = 1;

/** Main project root to the requests from its `tack.toml` that the human accepted. */
type Trusted = Record<string, string[]>;

const isTrustFile = is.record<{ projects: Trusted }>({ projects: is.table(is.strings) });

export const trustFile = (host: Host) => dataPath(host, 'trust.json');

function readAll(host: Host): Trusted {
  if (!fs.existsSync(trustFile(host))) return {};
  return readStored(trustFile(host), VERSION, isTrustFile, 'Run `tack trust` again in each project.')?.projects ?? {};
}

/** What the human accepted for this project, or `undefined` when it is not trusted at all. */
export function readTrust(host: Host, project: Project): string[] | undefined {
  return readAll(host)[project.mainRoot];
}

/** Trusts the project with exactly these requests, or with `undefined` withdraws trust. */
export async function writeTrust(host: Host, project: Project, accepted: string[] | undefined): Promise<void> {
  const { withLock } = await import('../lock.ts');
  await withLock(dataPath(host, 'locks/trust'), () =>
    writeStored(trustFile(host), VERSION, { projects: { ...readAll(host), [project.mainRoot]: accepted } }),
  );
}
