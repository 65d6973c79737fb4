import { stripVTControlCharacters } from 'node:util';
import type { Host } from '../base/host.ts';
import { runShell } from '../base/process.ts';
import { redact } from '../safety/secrets.ts';
import type { Check, CheckKind } from './checks.ts';
import { coverageOf } from './coverage.ts';

const DEFAULT_TIMEOUT_S = 1800;
const MAX_OUTPUT_BYTES = 32_000_000;
const KEPT = { head: 1500, tail: 4500 };

export interface CheckResult {
  kind: CheckKind;
  command?: string;
  cwd?: string;
  status: 'passed' | 'failed' | 'skipped';
  /** `null` when it was killed. */
  exitCode?: number | null;
  ms: number;
  /** A few words on the outcome. */
  note?: string;
  /** The start and end of what it printed, without secrets. */
  output: string;
  coverage?: number;
}

/** Compilers put the first error first, and test runners put their summary last. */
export function excerpt(output: string): string {
  const text = stripVTControlCharacters(output).trim();
  if (text.length <= KEPT.head + KEPT.tail) return redact(text);
  // Redacted with a margin, so that the cut cannot split a secret into something that is no longer recognised.
  const [head, tail] = [redact(text.slice(0, KEPT.head + 8000)), redact(text.slice(-KEPT.tail - 8000))];
  return `${head.slice(0, KEPT.head)}\n[...]\n${tail.slice(-KEPT.tail)}`;
}

export async function runCheck(
  host: Host,
  { kind, command, cwd }: Omit<Check, 'source'>,
  { timeout = DEFAULT_TIMEOUT_S, signal }: { timeout?: number; signal?: AbortSignal } = {},
): Promise<CheckResult> {
  signal?.throwIfAborted();
  const startedAt = host.now();
  const run = host.env.TACK_RELAYED ? (await import('../relay/outside.ts')).runInSandbox : runShell;
  const { code, stdout, stderr, timedOut } = await run(host, command, {
    cwd,
    // CI keeps test runners out of watch mode. Inside Node's own test runner, a nested one would always pass.
    env: { CI: '1', NO_COLOR: '1', FORCE_COLOR: undefined, NODE_TEST_CONTEXT: undefined },
    timeoutMs: timeout * 1000,
    maxBytes: MAX_OUTPUT_BYTES,
    signal,
  });
  signal?.throwIfAborted();
  const output = `${stdout.trimEnd()}\n${stderr}`;
  const measures = kind === 'test' || kind === 'coverage';
  return {
    kind,
    command,
    cwd,
    status: code === 0 ? 'passed' : 'failed',
    exitCode: code,
    ms: host.now() - startedAt,
    note: timedOut ? `stopped after ${timeout} s` : code === 0 ? undefined : code === null ? 'killed' : `exit ${code}`,
    output: excerpt(output),
    coverage: measures ? coverageOf(stripVTControlCharacters(output), cwd, startedAt) : undefined,
  };
}
