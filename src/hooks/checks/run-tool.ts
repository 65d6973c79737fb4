import path from 'node:path';
import type { Config } from '../../base/config/config.ts';
import { TackError } from '../../base/errors.ts';
import { makePrivateFolder, realTarget } from '../../base/files.ts';
import type { Host } from '../../base/host.ts';
import { valueAt } from '../../base/json.ts';
import { dataPath, isInside, upFrom } from '../../base/paths.ts';
import { type RunOptions, type RunResult, runProgram, runShell } from '../../base/process.ts';
import { type Project, treeTop } from '../../base/project.ts';
import { hiddenFoldersOf, type Rule, rulesOf, sandboxWords, wasKeptFromWriting } from '../../base/sandbox.ts';
import { fingerprint } from '../fingerprint.ts';
import type { HookContext } from '../hook.ts';
import { UNSANDBOXED_REQUEST } from '../trust-requests.ts';
import type { Job, Tool } from './toolchain.ts';

// Hooks run outside the harness's sandbox, and an agent inside it can edit a tool's settings, or the tool. No payload
// says whether there is such a sandbox, so the tools always get one of ours.

const OFFLINE = { GOPROXY: 'off', GOTOOLCHAIN: 'local', CARGO_NET_OFFLINE: 'true', RUSTUP_AUTO_INSTALL: '0' };

interface ToolOptions extends Pick<RunOptions, 'timeoutMs' | 'input'> {
  /** The files and folders of the project that it may change. */
  writes?: string[];
  sandboxEnv?: Record<string, string>;
}

/** For the tools' own state. It is the project's alone, since a tool can write anything to it. */
export const toolCache = (host: Host, project: Project) => dataPath(host, 'cache/tools', fingerprint(treeTop(project)));

export async function runTool(
  context: HookContext,
  job: Job<Tool>,
  args: string[],
  given: ToolOptions,
): Promise<RunResult> {
  const { host, config } = context;
  // Tools from npm start with whichever Node is on the PATH, and a harness's PATH may have none.
  const PATH = [host.env.PATH ?? host.env.Path, path.dirname(process.execPath)].join(path.delimiter);
  const options = {
    ...given,
    cwd: job.cwd,
    env: { ...OFFLINE, ...job.tool.env, NO_COLOR: '1', PATH },
    maxBytes: 8_000_000,
  };
  const [sandbox, ...words] = (await sandboxFor(context, job, PATH, given.writes ?? [])) ?? [];
  if (sandbox) {
    const env = { ...options.env, ...given.sandboxEnv, GOCACHE: path.join(toolCache(host, config.project), 'go') };
    // A version manager's link to the folder may be in a place that is hidden.
    const program = path.join(realTarget(path.dirname(job.program)), path.basename(job.program));
    const result = await runProgram(host, sandbox, [...words, program, ...args], { ...options, env });
    if (
      result.code !== 0 &&
      (wasKeptFromWriting(result.stderr) || result.stderr.startsWith(`${path.basename(sandbox)}:`))
    ) {
      const hint = 'To give it all your rights, set `sandbox = false` under [hooks] in tack.toml.';
      context.warn(new TackError(`${job.tool.program} failed in its sandbox.`, { hint }));
    }
    return result;
  }
  if (!/\.(?:cmd|bat)$/i.test(job.program)) return runProgram(host, job.program, args, options);
  // Windows starts these only through its shell, which expands % even inside quotes.
  const line = [job.program, ...args.filter((arg) => !/["%]/.test(arg))];
  return runShell(host, line.map((word) => `"${word}"`).join(' '), options);
}

function isSwitchedOff({ files, accepted }: Config): boolean {
  const isOff = (tables: unknown) => valueAt(tables, ['hooks', 'sandbox']) === false;
  return isOff(files.user.tables) || (isOff(files.project.tables) && Boolean(accepted?.includes(UNSANDBOXED_REQUEST)));
}

const working = new Set<string>();

/** None where the system has no sandbox that starts. Nothing in the project has a say in that. */
async function sandboxFor({ host, config }: HookContext, job: Job<Tool>, searched: string, writes: string[]) {
  if (isSwitchedOff(config)) return undefined;
  const PATH = searched.split(path.delimiter).filter((folder) => !isInside(treeTop(config.project), folder));
  const outside = { ...host, cwd: '/', env: { ...host.env, PATH: PATH.join(path.delimiter) } };
  const [program, ...words] = sandboxWords(outside, [], false) ?? [];
  if (!program) return undefined;
  if (!working.has(program) && (await runProgram(outside, program, [...words, '/bin/sh', '-c', ':'])).code !== 0)
    return undefined;
  working.add(program);
  return sandboxWords({ ...outside, cwd: job.cwd }, rulesFor(host, config.project, job, writes), false);
}

/** The project as a whole is not writable, or a tool could give a harness or git a hook that runs outside. */
function rulesFor(host: Host, project: Project, job: Job<Tool>, writes: string[]): Rule[] {
  const top = realTarget(treeTop(project));
  const packages = [...upFrom(job.cwd)]
    .filter((folder) => isInside(top, folder))
    .map((folder) => path.join(folder, 'node_modules'));
  const isNoLink = (place: string) => realTarget(place) === place;
  const cache = toolCache(host, project);
  makePrivateFolder(cache);
  const needed = [top, job.program, process.execPath, ...(host.env.PATH ?? '').split(path.delimiter)];
  return [
    // First, since one of these may be TACK_HOME itself.
    ...rulesOf('read', ...hiddenFoldersOf(needed)),
    ...rulesOf('none', dataPath(host)),
    // Said outright, since they may be below a place that is hidden.
    ...rulesOf(
      'read',
      top,
      project.mainRoot,
      ...packages.map(realTarget).filter((real) => path.basename(real) === 'node_modules'),
    ),
    // Tools from npm keep their caches among the packages.
    ...rulesOf('write', cache, ...[...packages, ...writes].filter(isNoLink)),
  ];
}
