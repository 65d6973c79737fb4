import { isNewerRelease, thisBuild } from '../base/build.ts';
import { TackError } from '../base/errors.ts';
import type { Site } from './site.ts';

// The lock names the tackroom that last changed it. That line alone is never a reason to change it.

const LINE = /^tackroom = \{ release = "([\w.+-]+)", catalog = "(\w+)" \}\r?\n/gm;

export const withoutWriter = (lock: string) => lock.replace(LINE, '');

export function writerLine(): string {
  const { release, catalog } = thisBuild();
  return `tackroom = { release = "${release}", catalog = "${catalog}" }`;
}

/**
 * For a lock that is about to change: what to say of another tackroom having written it. An older one with other
 * built-in items is refused, or two teammates would undo each other's files with every sync.
 */
export function compareWriter(site: Site, lock: string, force: boolean): string | undefined {
  const own = thisBuild();
  const writers = [...lock.matchAll(LINE)].map(([, release = '', catalog]) => ({ release, catalog }));
  const newer = writers.find(({ release }) => isNewerRelease(release, own.release));
  const other = newer ?? writers.find(({ catalog }) => catalog !== own.catalog);
  if (!other) return undefined;
  const versions = `tack.lock was written by tackroom ${other.release}, and this is ${own.release}`;
  if (other.catalog === own.catalog) return `${versions}.`;
  if (!newer || force) return `${versions}, whose built-in items differ.`;
  throw new TackError(`${versions}, whose built-in items are older.`, {
    hint: `Upgrade tackroom. To go back to this one's, run \`tack sync --force${site.scope === 'user' ? ' --scope user' : ''}\`.`,
  });
}
