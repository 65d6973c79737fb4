import fs from 'node:fs';
import { readText } from '../../base/files.ts';
import { tryGit } from '../../base/git.ts';
import type { Host } from '../../base/host.ts';
import { dataPath, displayFromHome } from '../../base/paths.ts';
import { count } from '../../base/words.ts';
import { daemonStatus } from '../../daemon/client.ts';
import { installedRoots } from '../../install/installs.ts';
import { findSite, isInstalled, type Site } from '../../install/site.ts';
import { hasLocalQueue, openLocalQueue } from '../../queue/open.ts';
import { listTriggers } from '../../queue/triggers/store.ts';
import { isOurUnit, serviceUnit } from '../../queue/unit.ts';
import { openWork, summaryOf } from './open-work.ts';

const MAX_LISTED = 5;

/** A teammate who only wants tackroom off this machine must not take it from everyone. */
export async function committedWarning({ host, root, scope, lockFile }: Site): Promise<string | undefined> {
  if (scope === 'user' || !(await tryGit(host, ['ls-files', '--', lockFile], { cwd: root })).stdout) return undefined;
  return 'This setup is committed. Committing its removal takes it from your team too; `git restore` brings it back.';
}

/** What is still installed, running or stored after an uninstall, each with the step that ends it. */
export async function leftovers({ host, scope }: Site): Promise<string[]> {
  const shown = (file: string) => displayFromHome(host, file);
  const here = findSite(host, 'project');
  const roots = new Set([...(scope === 'user' && isInstalled(here) ? [here.root] : []), ...installedRoots(host)]);
  const projects = [...roots].filter((root) => root !== host.home && fs.existsSync(root)).map(shown);
  const listed = projects.slice(0, MAX_LISTED).join(', ') + (projects.length > MAX_LISTED ? ', ...' : '');
  const installs = [
    isInstalled(findSite(host, 'user')) && 'There is also a user install: `tack uninstall --scope user` removes it.',
    projects.length > 0 && `Still set up in ${listed}: run \`tack uninstall\` there.`,
  ].filter((line) => line !== false);
  if (installs.length > 0) return [...(await schedules(host)), ...installs];
  const last = '`npm uninstall -g tackroom` removes the command itself.';
  return [...(await schedules(host)), ...(await background(host)), ...(await storedData(host)), last];
}

async function storedData(host: Host): Promise<string[]> {
  if (!fs.existsSync(dataPath(host))) return [];
  const open = await openWork(host).then(summaryOf, () => '');
  const advice = open
    ? `Do not delete it yet: ${open}. See \`tack runs --all\`.`
    : 'Delete it if you have no use for them.';
  return [`Your memory, logs and the work of runs stay in ${displayFromHome(host, dataPath(host))}. ${advice}`];
}

async function schedules(host: Host): Promise<string[]> {
  if (!hasLocalQueue(host)) return [];
  const queue = openLocalQueue(host);
  const all = await listTriggers(queue, 'cron').finally(() => queue.close());
  const { length } = all.filter(({ state }) => state === 'active');
  return length > 0 ? [`${count(length, 'schedule is', 'schedules are')} still active: see \`tack cron list\`.`] : [];
}

async function background(host: Host): Promise<string[]> {
  const daemon = await daemonStatus(host).catch(() => undefined);
  const unit = ['linux', 'darwin'].includes(host.platform) ? readText(serviceUnit(host).file) : undefined;
  return [
    ...(daemon ? [`The daemon is still running, as process ${daemon.pid}: \`tack daemon stop\` ends it.`] : []),
    ...(unit && isOurUnit(unit)
      ? ['A unit starts the daemon at login: `tack daemon install --remove` removes it.']
      : []),
  ];
}
