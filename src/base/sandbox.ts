import fs from 'node:fs';
import path from 'node:path';
import { readText, realTarget } from './files.ts';
import type { Host } from './host.ts';
import { isInside } from './paths.ts';
import { findProgram } from './process.ts';

/** Where other programs keep sockets, through which a command could have them act for it. */
const SHARED = ['/tmp', '/run'];

/** What holds below a place, unless the rule for a deeper one says otherwise. Elsewhere a command can only read. */
export interface Rule {
  place: string;
  access: 'write' | 'read' | 'none';
}

export const rulesOf = (access: Rule['access'], ...places: string[]): Rule[] =>
  places.filter(fs.existsSync).map((place) => ({ place: realTarget(place), access }));

/** The words before a command that hold it, in the host's folder, to these rules. None without a program for that. */
export function sandboxWords(host: Host, rules: Rule[], hasNetwork: boolean): string[] | undefined {
  const given = [host, rules.toSorted((a, b) => a.place.length - b.place.length), hasNetwork] as const;
  if (host.platform === 'darwin') return ['/usr/bin/sandbox-exec', ...seatbelt(...given)];
  const program = host.platform === 'linux' && findProgram(host, 'bwrap');
  return program ? [program, ...bubblewrap(...given)] : undefined;
}

/**
 * The folders directly in /tmp, or that of removable disks, that hold these places: a program needs the libraries beside
 * it, and a project its neighbours. One with a socket in it stays hidden.
 */
export function hiddenFoldersOf(places: string[]): string[] {
  const tops = places
    .filter((place) => path.isAbsolute(place) && fs.existsSync(place))
    .flatMap((place) => [place, realTarget(place)])
    .map((place) => realTarget(place.split('/', 3).join('/')))
    .filter((top) => path.dirname(top) === '/tmp' || top === '/run/media');
  const sockets = tops.length > 0 ? readText('/proc/net/unix') : undefined;
  return [...new Set(tops)].filter((top) => sockets?.includes(`${top}/`) === false);
}

/** Whether a command's output looks as if it tried to write where its sandbox does not let it. */
export const wasKeptFromWriting = (output: string) => /read-only file system|operation not permitted/i.test(output);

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
