import fs from 'node:fs';
import path from 'node:path';
import type { Scope } from '../base/config/config.ts';
import type { Host } from '../base/host.ts';
import { displayFromHome, isInside, toPosix } from '../base/paths.ts';
import { HARNESS_FOLDERS, harnessHomes, layoutPaths } from '../harness/surface-files.ts';
import { Discovery, type Role } from './discover.ts';
import { examine, type Scan } from './examine.ts';
import type { Finding } from './finding.ts';
import { atLeast } from './rules.ts';

export type { Scan };

/** Whether a finding fails a build and holds back a pack's item. */
export const isError = ({ severity }: Pick<Finding, 'severity'>) => atLeast(severity, 'high');

/**
 * Scans some files and whole folders of the pack at `root`, and the scripts that they name inside it. Nothing is
 * suppressed, and no setting of the pack has a say.
 */
export function scanPaths(root: string, paths: readonly string[] = [root]): Scan {
  const discovery = new Discovery(fs.realpathSync(root));
  for (const file of paths) discovery.take(path.resolve(root, file), 'harness', [root]);
  return examine(discovery, root, 'project', (file) => toPosix(path.relative(root, file)));
}

/** Scans what agents read in a project, a pack or a harness's own folder, or one file. */
export function scanProject(host: Host, target: string): Scan {
  if (!fs.statSync(target).isDirectory()) {
    const folder = path.dirname(target);
    return scanPaths(isInside(host.cwd, target) ? host.cwd : folder, [target]);
  }
  const homes = harnessHomes(host);
  if (target === host.home && !fs.existsSync(path.join(target, '.git'))) return scanUser(host);
  if (homes.includes(target)) return scanUser(host, [target]);
  const discovery = new Discovery(fs.realpathSync(target));
  const owner = target
    .split(path.sep)
    .slice(-2)
    .findIndex((name) => HARNESS_FOLDERS.has(name));
  const project = owner < 0 ? target : path.resolve(target, owner === 0 ? '../..' : '..');
  const isHarness = owner >= 0 && !target.includes(`${path.sep}worktrees`);
  discovery.take(target, isHarness ? 'harness' : 'outside', [project]);
  if (!isHarness) takeLayouts(discovery, host, 'project', target);
  return examine(discovery, project, 'project', (file) => toPosix(path.relative(target, file)), host.home, target);
}

/** Scans the user's own configuration of every harness, or of the given homes only. */
export function scanUser(host: Host, only?: string[]): Scan {
  const homes = only ?? harnessHomes(host);
  const discovery = new Discovery(host.home, homes);
  for (const folder of homes) discovery.take(folder, 'home', [folder, host.home]);
  if (!only) takeLayouts(discovery, host, 'user', host.home);
  return examine(discovery, host.home, 'user', (file) => displayFromHome(host, file), host.home);
}

function takeLayouts(discovery: Discovery, host: Host, scope: Scope, root: string): void {
  // Layouts open settings files, and would wait for ever on a pipe or a device.
  if (discovery.obstacles.some(({ kind }) => kind === 'blocked')) return;
  const { prompts, settings, folders } = layoutPaths({ host, scope, root });
  const take = (files: string[], role?: Role) => {
    for (const file of new Set(files))
      if (scope === 'user' || isInside(root, file)) discovery.take(file, 'harness', [root], role);
  };
  take(prompts, 'prompt');
  take(settings);
  if (scope === 'user') take(folders);
}
