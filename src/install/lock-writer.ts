import { isNewerRelease, thisBuild } from '../base/build.ts';
import { TackError } from '../base/errors.ts';
import type { Site } from './site.ts';

// The lock names the tackroom that last changed it. That line alone is never a reason to change it.

const LINE = /^tackroom = \{ release = "([\w.+-]+)", output = "(\w+)" \}\r?\n/gm;

export const withoutWriter = (lock: string) => lock.replace(LINE, '');

export function writerLine(): string {
  const { release, output } = thisBuild();
  return `tackroom = { release = "${release}", output = "${output}" }`;
}

/**
 * For a lock that is about to change: what to say of another tackroom having written it. An older one that
 * generates other files is refused, or two teammates would undo each other's files with every sync.
 */
export function compareWriter(site: Site, lock: string, force: boolean): string | undefined {
  const own = thisBuild();
  const writers = [...lock.matchAll(LINE)].map(([, release = '', output]) => ({ release, output }));
  const newer = writers.find(({ release }) => isNewerRelease(release, own.release));
  const other = newer ?? writers.find(({ output }) => output !== own.output);
  if (!other) return undefined;
  const versions = `tack.lock was written by tackroom ${other.release}, and this is ${own.release}`;
  if (other.output === own.output) return `${versions}.`;
  if (!newer || force) return `${versions}, which generates other files.`;
  throw new TackError(`${versions}, which would generate older files.`, {
    hint: `Upgrade tackroom. To go back to this one's, run \`tack sync --force${site.scope === 'user' ? ' --scope user' : ''}\`.`,
  });
}
