import fs from 'node:fs';
import path from 'node:path';
import { makePrivateFolder } from '../base/files.ts';
import type { Finding } from '../base/finding.ts';
import { git } from '../base/git.ts';
import type { Host } from '../base/host.ts';
import { dataPath, toPosix } from '../base/paths.ts';
import { runProgram } from '../base/process.ts';
import { shellWord } from '../base/words.ts';
import type { Dialect } from '../harness/dialect.ts';

const TIMEOUT_MS = 20_000;

/** Gives `work` a repository with uncommitted work in it, so that a guard has something real to protect. */
export async function withDirtyRepository<T>(host: Host, work: (folder: string) => Promise<T>): Promise<T> {
  makePrivateFolder(dataPath(host));
  const cwd = fs.mkdtempSync(dataPath(host, 'probe-'));
  // Inside a git hook these point at the user's own repository.
  const env = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined, GIT_WORK_TREE: undefined };
  try {
    fs.writeFileSync(path.join(cwd, 'work.txt'), 'not committed\n');
    await git(host, ['init', '-q', '--template='], { cwd, env });
    await git(host, ['add', '-f', 'work.txt'], { cwd, env });
    return await work(cwd);
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

export interface Registration {
  dialect: Dialect;
  /** The harness's shell and the command line, as registered. */
  argv: string[];
  cwd: string;
}

/** Shows a hook one harmless and one destructive command. Both are only payloads: neither is run. */
export async function probeHook(host: Host, { dialect, argv, cwd }: Registration, dirty: string): Promise<Finding> {
  const [program = '', ...args] = argv;
  const send = (command: string) =>
    runProgram(host, program, args, {
      cwd,
      input: JSON.stringify(dialect.shellPayload(command, cwd, `probe-${process.pid}`)),
      env: { TACK_PROBE: '1' },
      timeoutMs: TIMEOUT_MS,
    });
  const failed = (message: string, fix = 'Run `tack repair`.'): Finding => ({
    status: 'error',
    subject: dialect.name,
    message,
    fix,
  });

  const harmless = await send('git status');
  if (harmless.timedOut) return failed(`The hook gave no answer in ${TIMEOUT_MS / 1000} s.`, 'Run `tack engine stop`.');
  if (harmless.code !== 0) return failed(`The hook exits with ${harmless.code}: ${harmless.stderr.trim()}`);
  if (dialect.isRefusal(harmless))
    return failed('The hook refuses `git status`.', 'See `tack hooks` for the rule at fault.');
  const destructive = await send(`git -C ${shellWord(toPosix(dirty))} reset --hard`);
  if (!dialect.isRefusal(destructive)) {
    return failed(
      'The hook lets `git reset --hard` through over uncommitted work.',
      'Run `tack repair`, and see `tack hooks` for guards that are switched off.',
    );
  }
  const message = 'The hook, run as registered, passes `git status` and stops `git reset --hard`.';
  return { status: 'ok', subject: dialect.name, message };
}
