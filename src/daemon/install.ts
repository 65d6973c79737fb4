import fs from 'node:fs';
import type { Host } from '../base/host.ts';
import { packagePath } from '../base/paths.ts';

/** How long an upgrade gets to put the rest of its files in place. */
const INSTALL_MS = 5000;

/** The two files that start a daemon. */
export interface Install {
  node: string;
  cli: string;
}

export const thisInstall = (): Install => ({ node: process.execPath, cli: packagePath('dist/cli/tack.cjs') });

const isThere = ({ node, cli }: Install) => fs.existsSync(node) && fs.existsSync(cli);

/** Follows what becomes of the install that this daemon runs from. Only a caller can tell it where tackroom has gone. */
export function watchInstall(host: Host) {
  const own = thisInstall();
  const builtAt = () => fs.statSync(own.cli, { throwIfNoEntry: false })?.ctimeMs;
  const build = builtAt();
  let other: Install | undefined;
  const movedTo = () => (other && isThere(other) ? other : undefined);
  return {
    /** Two installs that are both there would take the daemon from each other, so that needs `isChosen`. */
    heardFrom(caller: Install, isChosen: boolean): void {
      const isOwn = caller.node === own.node && caller.cli === own.cli;
      if (isChosen || (!isOwn && !isThere(own))) other = isOwn ? undefined : caller;
    },
    movedTo,
    isOutdated: () => builtAt() !== build || !isThere(own) || movedTo() !== undefined,
    /** This same install, once an upgrade of it is complete. */
    upgraded: () =>
      builtAt() !== build && isThere(own) && host.now() - (builtAt() ?? host.now()) > INSTALL_MS ? own : undefined,
  };
}
