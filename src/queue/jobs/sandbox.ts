import fs from 'node:fs';
import path from 'node:path';
import { realTarget } from '../../base/files.ts';
import { mainWorktree } from '../../base/git.ts';
import type { Host } from '../../base/host.ts';
import { dataPath, isInside } from '../../base/paths.ts';
import { findProgram, runProgram } from '../../base/process.ts';
import { findProject } from '../../base/project.ts';
import type { Job } from '../model.ts';
import { environmentFile } from '../open.ts';
import { refuse } from './consent.ts';

const WAY_OUT = 'or add --no-sandbox to give the command all your rights.';
/** Where other programs keep sockets, through which a command could have them act for it. */
const SHARED = ['/tmp', '/run'];

interface Rule {
  place: string;
  access: 'write' | 'read' | 'none';
}

/** What holds below each place; elsewhere a command can only read. A later rule overrides an earlier one. */
function rulesFor(host: Host, { sandbox }: Job): Rule[] {
  const { root, repository } = findProject(host);
  const top = repository?.root ?? root;
  // An earlier run may have left a link in the workspace, to have what it points at opened.
  const isGenuine = (place: string) => !isInside(top, place) || isInside(top, realTarget(place));
  const rules = (access: Rule['access'], ...places: string[]): Rule[] =>
    places.filter(fs.existsSync).map((place) => ({ place: realTarget(place), access }));
  const shared = repository && mainWorktree(repository) !== top ? [repository.commonDir] : [];
  const declared = (sandbox?.write ?? []).map((folder) => path.resolve(realTarget(host.cwd), folder));
  return [
    ...rules('write', top),
    // Git's hooks and settings run outside the sandbox later, and `.tack` holds the team's memory.
    ...rules('read', ...[path.join(top, '.git'), ...shared, path.join(root, '.tack')].filter(isGenuine)),
    ...rules('write', ...declared.filter(isGenuine)),
    ...rules('none', dataPath(host), environmentFile(host)),
  ].sort((a, b) => a.place.length - b.place.length);
}

function bubblewrap(host: Host, rules: Rule[], hasNetwork: boolean): string[] {
  const needed = [host.home, ...(host.env.PATH ?? '').split(path.delimiter), realTarget('/etc/resolv.conf')];
  const kept = needed.filter((place) => SHARED.some((folder) => place !== folder && isInside(folder, place)));
  const mount = ({ place, access }: Rule) => {
    if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', place, place];
    return fs.statSync(place).isFile() ? ['--dev-bind', '/dev/null', place] : ['--tmpfs', place];
  };
  return [
    ...['--die-with-parent', '--cap-drop', 'ALL', '--unshare-pid', '--unshare-ipc'],
    ...(hasNetwork ? [] : ['--unshare-net']),
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--setenv', 'TMPDIR', '/tmp'],
    ...SHARED.filter(fs.existsSync).flatMap((folder) => ['--tmpfs', folder]),
    ...[...new Set(kept)].flatMap((place) => ['--ro-bind-try', place, place]),
    ...rules.flatMap(mount),
    ...['--chdir', realTarget(host.cwd), '--'],
  ];
}

/** Paths go in as parameters, so none needs quoting. */
function seatbelt(host: Host, own: Rule[], hasNetwork: boolean): string[] {
  const scratch = ['/dev', '/tmp', host.env.TMPDIR || '/tmp'].map(realTarget);
  const rules = [...scratch.map((place): Rule => ({ place, access: 'write' })), ...own];
  const clause = ({ access }: Rule, i: number) => {
    const below = `(subpath (param "P${i}"))`;
    if (access === 'none') return `(deny file-read-data file-write* ${below})`;
    return `(allow file-read-data ${below}) (${access === 'write' ? 'allow' : 'deny'} file-write* ${below})`;
  };
  const names = '(remote unix-socket (path-literal "/private/var/run/mDNSResponder"))';
  const profile = [
    '(version 1) (allow default) (deny file-write* network* appleevent-send lsopen job-creation)',
    ...(hasNetwork ? [`(allow network* (local ip) (remote ip)) (allow network-outbound ${names})`] : []),
    ...rules.map(clause),
  ];
  return ['-p', profile.join('\n'), ...rules.flatMap(({ place }, i) => ['-D', `P${i}=${place}`])];
}

/** The words before a job's command that hold it, in the host's folder, to what the job declares. */
export function sandboxFor(host: Host, job: Job): string[] {
  if (!job.sandbox) return [];
  const given = [host, rulesFor(host, job), job.allow.includes('post')] as const;
  if (host.platform === 'darwin') return ['/usr/bin/sandbox-exec', ...seatbelt(...given)];
  if (host.platform !== 'linux') throw refuse('this system has no sandbox for commands', `Use WSL, ${WAY_OUT}`);
  const program = findProgram(host, 'bwrap');
  if (program) return [program, ...bubblewrap(...given)];
  throw refuse("a command's sandbox needs bubblewrap, and `bwrap` is not on the PATH", `Install it, ${WAY_OUT}`);
}

/** Containers and some distributions have the program, and forbid the namespaces that it needs. */
export async function trySandbox(host: Host, job: Job): Promise<void> {
  const missing = job.sandbox?.write.find((folder) => !fs.existsSync(path.resolve(host.cwd, folder)));
  if (missing) throw refuse(`--write ${missing} is not there`, 'Make the folder first.');
  const [program, ...args] = sandboxFor(host, job);
  const tried = program && (await runProgram(host, program, [...args, '/bin/sh', '-c', ':']));
  if (tried && tried.code !== 0) {
    throw refuse(`the sandbox does not start here (${tried.stderr.trim()})`, `Mend that, ${WAY_OUT}`);
  }
}

/** Says what to declare, where a command's last output looks like the sandbox's doing. */
export function sandboxAdvice({ sandbox, allow }: Job, output = ''): string | undefined {
  if (!sandbox) return undefined;
  if (/read-only file system|operation not permitted/i.test(output)) {
    return 'Its sandbox lets it write only in its workspace, and not in .git. --write adds a folder.';
  }
  const wasOffline = /unreachable|resol(?:ve|ution)|connect|ENETUNREACH|ECONNREFUSED|EAI_AGAIN/i.test(output);
  return wasOffline && !allow.includes('post') ? 'Its sandbox has no network without --allow network,post.' : undefined;
}
