import type { Host } from '../base/host.ts';

export interface DaemonContext {
  /** The daemon's own surroundings. Its working folder means nothing. */
  host: Host;
  /** Adds a line to the daemon's log. */
  log(message: string): void;
}

export interface RunningService {
  /** What `callDaemon(host, '<feature>.<name>', params)` reaches. Parameters and results are JSON. */
  methods?: Record<string, (params: never) => unknown>;
  /** While this is true, a daemon that started on demand stays. */
  isBusy(): boolean;
  /** What stopping it now would interrupt. After an upgrade, the daemon makes way once this is zero. */
  underWay(): number;
  /** A line for `tack daemon status`. */
  describe?(): string;
  /** Services are told at once, and the daemon exits when all are done. */
  stop(): Promise<void>;
}

/** The default export of `src/<feature>/service.ts`. The daemon finds it by its place. */
export interface Service {
  /** Clears up after a daemon that was killed. It runs before any service starts, and while no other daemon does. */
  recover?(host: Host): Promise<void>;
  start(context: DaemonContext): RunningService | Promise<RunningService>;
}

export interface DaemonStatus {
  pid: number;
  version: string;
  startedAt: number;
  /** It exits when it has been idle for a while. */
  onDemand: boolean;
  /** The id of the code that it runs. */
  build?: string;
  /** Its install was upgraded, moved or removed since it started. */
  outdated?: boolean;
  /** Unlike one in the foreground, it then makes way for a new one. */
  replaceable?: boolean;
  services: Record<string, { busy: boolean; underWay?: number; description?: string }>;
}
