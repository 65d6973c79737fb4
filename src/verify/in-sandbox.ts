import { errorCode, errorMessage, TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { dataPath, isInside } from '../base/paths.ts';

/** Explains a failure to write our own state, which is what an agent's sandbox causes. */
export const inSandbox = (host: Host) => (error: unknown) => {
  const isOurs = isInside(dataPath(host), (error as NodeJS.ErrnoException).path ?? dataPath(host));
  const isRefused =
    /^(?:EROFS|EACCES|EPERM)$/.test(errorCode(error) ?? '') ||
    // This is how a recursive `mkdir` fails on a read-only file system.
    (errorCode(error) === 'ENOENT' && (error as NodeJS.ErrnoException).syscall === 'mkdir') ||
    /readonly database|unable to open/.test(errorMessage(error));
  if (!isOurs || !isRefused) throw error;
  throw new TackError(`Evidence is kept in ${dataPath(host)}, which cannot be written from here.`, {
    hint: 'In a sandbox, run it once more as a plain `tack` command. If that fails too, ask to run it outside.',
    cause: error,
  });
};
