import fs from 'node:fs';
import { readText, writePrivate } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { dataPath, packagePath, toPosix } from '../base/paths.ts';
import { findProgram } from '../base/process.ts';
import { type Dialect, dialects } from '../harness/dialect.ts';
import { launcherScript, MAY_LEAVE } from './launcher-script.ts';
import { stopEngine } from './resident/control.ts';
import { engineFolder } from './resident/protocol.ts';

export const launcherPath = (host: Host) => dataPath(host, 'hook.sh');

// `:=` and not `:-`, because some harnesses expand `${A:-b}` in their settings themselves and get nesting wrong.
const LAUNCHER = '"${TACK_HOME:=${XDG_DATA_HOME:=$HOME/.local/share}/tack}/hook.sh"';

/**
 * The command line to register. It runs the launcher that `tack setup` wrote, else any `tack` on the PATH, else nothing.
 * Some harnesses tie the user's trust to these exact bytes, so change them only for a grave reason.
 */
export function hookCommand(
  harness: string,
  options: { platform: NodeJS.Platform; event?: string; background?: boolean; mayLeave?: boolean },
): string {
  const dialect = dialects.find(({ name }) => name === harness);
  if (!dialect) throw new Error(`${harness} has no hook dialect.`);
  // An entry is known by its command, so an event's second entry needs another one.
  const namesEvent = dialect.eventOnCommandLine || options.background;
  const line = commandLine(dialect, options.platform, namesEvent ? options.event : undefined);
  // The shell's own process id, so that no inherited variable can switch this on for a guard's event.
  return options.mayLeave ? MAY_LEAVE + line : line;
}

/** The command for the harness that shows a status line. */
export function statusLineCommand(platform: NodeJS.Platform): string {
  const dialect = dialects.find(({ statusEvent }) => statusEvent) as Dialect;
  return commandLine(dialect, platform, dialect.statusEvent);
}

/** Whether a registered command is one of ours, from any platform. */
export function isHookCommand(command: string): boolean {
  return /(?:^|[\s"])tack hook [a-z]/.test(command);
}

function commandLine(dialect: Dialect, platform: NodeJS.Platform, event: string | undefined): string {
  const args = event ? `${dialect.name} ${event}` : dialect.name;
  const shell = platform === 'win32' ? (dialect.windowsShell ?? 'powershell') : (dialect.shell ?? 'sh');
  // Some harnesses take silence for a refusal.
  const noOpinion = dialect.reply({}, undefined, event).stdout.trim();
  if (platform === 'win32' && shell !== 'sh') {
    const line = dialect.usesExitCode
      ? `tack hook ${args} & if errorlevel 3 (exit 0) else if errorlevel 2 (exit 2) else exit 0`
      : `tack hook ${args} 2>nul || ${noOpinion && (shell === 'cmd' || !noOpinion.includes('"')) ? `echo ${noOpinion}` : 'exit 0'}`;
    return shell === 'cmd' ? line : `cmd /d /c "${line}"`;
  }
  const otherwise = noOpinion ? `echo "${noOpinion.replaceAll('"', '\\"')}"` : 'true';
  const fallback = dialect.usesExitCode ? '; [ $? != 2 ] || exit 2' : ` 2>/dev/null || ${otherwise}`;
  const line = `set -- ${args}; tack_sh=${LAUNCHER}; [ -O "$tack_sh" ] && . "$tack_sh"; tack hook ${args}${fallback}`;
  return shell === 'none' ? `sh -c '${line}'` : line;
}

function wantedScript(host: Host): string {
  const system = { ...host, env: { PATH: `/usr/bin:/bin:${host.env.PATH ?? ''}` } };
  const cat = findProgram(system, 'cat') ?? 'cat';
  const paths = { node: toPosix(process.execPath), cli: toPosix(packagePath('dist/cli/tack.cjs')) };
  return launcherScript({ ...paths, engine: engineFolder(host), cat }, host.platform !== 'win32');
}

export function launcherIsCurrent(host: Host): boolean {
  return readText(launcherPath(host)) === wantedScript(host);
}

export function writeLauncher(host: Host): void {
  if (!launcherIsCurrent(host)) writePrivate(launcherPath(host), wantedScript(host), { durable: true });
}

/** Points the launcher at this tackroom and this Node. An engine from another one is stopped. */
export async function installLauncher(host: Host): Promise<void> {
  if (launcherIsCurrent(host)) return;
  writeLauncher(host);
  await stopEngine(host);
}

export async function removeLauncher(host: Host): Promise<void> {
  fs.rmSync(launcherPath(host), { force: true });
  await stopEngine(host);
  fs.rmSync(engineFolder(host), { recursive: true, force: true });
}
