import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Sandbox } from '../support/sandbox.ts';

/** Makes the sandbox a machine that uses the shared queue. */
export function onSharedQueue(box: Sandbox, url: string, env = {}) {
  Object.assign(box.env, { TACK_DATABASE_URL: url, ...env });
  return box;
}

export const startTack = (box: Sandbox, ...args: string[]) => box.start(path.join(box.bin, 'tack'), args);

/** Gives the project an `origin` that workers can clone, and returns its path. */
export function publish(box: Sandbox) {
  const origin = path.join(box.root, 'origin.git');
  box.commit();
  execFileSync('git', ['clone', '-q', '--bare', box.project, origin], { env: box.env });
  box.git('remote', 'add', 'origin', origin);
  return origin;
}
