import fs from 'node:fs';
import { TackError, unlessItFails } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { parsePlainJson } from '../base/json.ts';
import { findProgram } from '../base/process.ts';
import { findProject } from '../base/project.ts';
import { findDriver } from '../harness/driver.ts';
import type { Layout, Place } from '../harness/layout.ts';
import { findTargets } from '../harness/targets.ts';
import { isHookCommand, launcherIsCurrent, launcherPath } from '../hooks/launcher.ts';
import { ensureEngine } from '../hooks/resident/start.ts';
import { eventsToRegister } from '../install/render/hooks.ts';
import type { Run } from './model.ts';

export const layoutOf = (harness: string) => findTargets([harness])[0] as Layout;

export const hookCommands = (host: Host, harness: string) =>
  eventsToRegister(layoutOf(harness), host.platform).map(({ command }) => command);

/** Where a harness that is started in the host's folder would find our hooks. */
function hookedPlaces(host: Host, harness: string) {
  const places: Place[] = [
    { host, scope: 'user', root: host.home },
    { host, scope: 'project', root: findProject(host).root },
  ];
  return places.filter((place) => {
    const { hooks } = layoutOf(harness).slots(place);
    return [hooks?.file, hooks?.plainJson?.spare].some((file) => {
      const text = (file && readText(file)) || '';
      return isHookCommand(text) && (!hooks?.plainJson || parsePlainJson(text) !== undefined);
    });
  });
}

export const isGuarded = (host: Host, harness: string) => hookedPlaces(host, harness).length > 0;

/** Until the engine is up, each hook is a Node process, and those of many agents leave the daemon no processor. */
export function warmHooks(host: Host): void {
  if (host.platform === 'win32' || host.env.TACK_ENGINE === 'off') return;
  unlessItFails(() => launcherIsCurrent(host) && ensureEngine(host, undefined));
}

function refuse(harness: string, cause: string, hint: string): never {
  throw new TackError(`${layoutOf(harness).title} would run without tackroom's guards: ${cause}.`, { hint });
}

/** Whether the harness skips hooks in a folder and in all below it, for want of the user's trust. */
export const distrusts = (host: Host, harness: string, root: string) =>
  Boolean(findDriver(harness).trustsFolders && layoutOf(harness).trust?.describe({ host, scope: 'project', root }));

export function requireFolderTrust(host: Host, { harness, worktree, cwd }: Pick<Run, 'harness' | 'worktree' | 'cwd'>) {
  if (!distrusts(host, harness, cwd)) return;
  if (!worktree)
    refuse(harness, 'it skips hooks in a folder that it does not trust', 'Run `tack setup --trust-harness`.');
  const hint = `Run \`tack runs trust ${harness}\` once. It covers every run of this project.`;
  refuse(harness, 'it skips hooks in a worktree that it does not trust', hint);
}

/** Throws, with the way out, where the harness would work in the host's folder and never call our guards. */
export function requireGuards(host: Host, run: Run): void {
  const { harness } = run;
  const setUp = `Run \`tack setup --target ${harness} --allow-home\`, with hooks among what it installs.`;
  if (!isGuarded(host, harness)) refuse(harness, 'it has none of our hooks here', setUp);
  if (!fs.existsSync(launcherPath(host)) && !findProgram(host, 'tack'))
    refuse(harness, 'they are not installed', setUp);
  const { hooks } = layoutOf(harness).slots({ host, scope: 'project', root: findProject(host).root });
  const switchedOff = hooks?.switchedOff?.();
  if (switchedOff) refuse(harness, switchedOff, 'Remove that setting.');
  requireFolderTrust(host, run);
}
