import { homedir } from 'node:os';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The caller's surroundings. Passed in everywhere, because one resident process serves many callers. */
export interface Host {
  readonly home: string;
  readonly cwd: string;
  readonly env: Environment;
  readonly platform: NodeJS.Platform;
  /** Milliseconds since the epoch. */
  now(): number;
}

export function hostFromProcess(): Host {
  // The same answer, without the time that loading `os` takes.
  const home = (process.platform !== 'win32' && process.env.HOME) || homedir();
  return { home, cwd: process.cwd(), env: process.env, platform: process.platform, now: Date.now };
}
