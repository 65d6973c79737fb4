import os from 'node:os';

/** Arguments for `unshare`, before a program that is to have no network but loopback. */
export const ISOLATED = ['-rn', 'sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];

/** Real clients run with permissions off and call home when they can, so they get no network but loopback. */
export function requireLoopbackOnly() {
  const addresses = Object.values(os.networkInterfaces()).flat();
  if (addresses.length > 0 && addresses.every(({ internal }) => internal)) return;
  throw new Error('Real clients run only in a loopback-only network namespace. Use `npm run test:clients -- <file>`.');
}
