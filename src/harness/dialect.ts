import type { Environment, Host } from '../base/host.ts';
import type { EventKind, HookEvent, Usage, Verdict } from './events.ts';

export type Payload = Record<string, unknown>;

export interface Reply {
  stdout: string;
  stderr: string;
  code: number;
}

/** One entry for the harness's hook settings. */
export interface NativeEvent {
  name: string;
  kind: EventKind;
  matcher?: string;
  /** The harness goes on without waiting, and passes the reply's messages on when they come. */
  background?: boolean;
  /** It reports only shell commands that succeeded, and an empty reply will do, so the launcher may leave without one. */
  mayLeave?: boolean;
  /** In the harness's own unit. */
  timeout: number;
}

/** How one harness talks to hooks. Each file in `dialects/` default-exports one, built with `defineDialect`. */
export interface Dialect {
  name: string;
  /** What to register. */
  events: NativeEvent[];
  /** Payloads do not name their event, so the registered command must. */
  eventOnCommandLine?: boolean;
  /** Some replies are an exit code and stderr, which the registered command must let through. */
  usesExitCode?: boolean;
  /** What runs the command: a shell, or nothing but a split into words. */
  shell?: 'sh' | 'none';
  /** The same on Windows, where `sh` is Git Bash. */
  windowsShell?: 'sh' | 'cmd' | 'powershell' | 'none';
  /** The event to name on the command line, in the harness that shows a status line. */
  statusEvent?: string;
  /** The same command in two settings files runs twice. */
  runsEveryLayer?: boolean;
  /** Whether a payload that arrived through another harness's entry is really from this one. */
  claims?(payload: Payload, env: Environment): boolean;
  /** `undefined` for an event that means nothing to us. */
  read(payload: Payload, host: Host, eventName?: string): HookEvent | undefined;
  /** Whether the harness really stops and asks the user. */
  canAsk(event: HookEvent): boolean;
  canRefuse(event: HookEvent): boolean;
  carriesContext(event: HookEvent): boolean;
  /** Whether the reply can replace a shell command's output before the model sees it. */
  canReplace(event: HookEvent): boolean;
  /** The verdict holds only what the four answers above allow. `event` is missing when the payload was unreadable. */
  reply(verdict: Verdict, event: HookEvent | undefined, eventName?: string): Reply;
  /** What one line of the harness's transcript says of its context, if anything. */
  usage?(record: Payload): Usage | undefined;
  /** The payload that the harness sends before it runs this shell command. */
  shellPayload(command: string, cwd: string, conversation?: string): Payload;
  /** Whether the harness would hold back the call on this reply. */
  isRefusal(reply: { stdout: string; stderr: string; code: number | null }): boolean;
}

export const dialects: Dialect[] = Object.values(
  import.meta.glob<Dialect>('./dialects/*.ts', { import: 'default', eager: true }),
);

export function findDialect(name: string): Dialect | undefined {
  return dialects.find((dialect) => dialect.name === name);
}
