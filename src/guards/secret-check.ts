import path from 'node:path';
import { findRepository, tryGit } from '../base/git.ts';
import { displayPath } from '../base/paths.ts';
import { namesIn, realPath } from '../safety/disk.ts';
import type { Finding } from '../safety/guard/types.ts';
import { EXAMPLE_NAME, secretFileKind } from '../safety/secret-files.ts';
import { findSecrets, type Secret } from '../safety/secrets.ts';
import { type Change, currentText, type Inspection } from './inspection.ts';

const TEST_FILE = /(?:^|[\\/._-])(?:tests?|specs?|fixtures?|testdata|mocks?|examples?)(?:[\\/._-]|$)/i;
/** From everyone's documentation: the sample token of jwt.io, the key of Azure's emulator, and SQL Server's password. */
const PUBLISHED =
  /\.SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c$|Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq|Str[o0]ng\W?Passw0rd/;
const UNFILLED =
  /^(?:export )?(?:\w*PORT=\d{2,5}|\w+=["']?(?:|true|false|dummy|placeholder|todo|x{3,}|your[\w-]*|<[^>]*>|development|production|localhost)["']?)$/i;

/** In tests and examples, a random-looking password is most likely made up; an issued key is not. */
export const secretsIn = (text: string, relativePath: string): Secret[] =>
  findSecrets(text).filter(
    ({ certain, start, end }) => (certain || !TEST_FILE.test(relativePath)) && !PUBLISHED.test(text.slice(start, end)),
  );

export const describeSecret = ({ kind, masked }: Secret, place: string) => `${masked} (${kind}) in ${place}`;

export async function checkSecrets(inspection: Inspection): Promise<Finding[]> {
  const { reads, changes, analysis, copies, shownCredentials } = inspection;
  const findings: (Finding | undefined)[] = shownCredentials.map((command) => ({ rule: 'secrets.print', command }));
  const guarded = [...new Set(reads)].flatMap((file) => {
    const real = realPath(file);
    const secret = copies.get(real) ?? [file, real].find(secretFileKind) ?? earlierOrigin(real, inspection);
    return secret ? [{ file, secret }] : [];
  });
  for (const { file, secret } of guarded.slice(0, 20)) findings.push(await checkRead(secret, file, inspection));
  for (const change of changes) if (change.action === 'write') findings.push(await checkWrite(change, inspection));
  if (analysis.commands.some(({ name, args }) => name === 'git' && args.includes('commit'))) {
    findings.push(await (await import('./commit-check.ts')).checkCommit(inspection));
  }
  return findings.filter((finding) => finding !== undefined);
}

/** A copy that has been given other content since is an ordinary file again. */
function earlierOrigin(copy: string, { originOf }: Inspection): string | undefined {
  const origin = originOf(copy);
  const original = origin && currentText(origin);
  if (!original) return origin;
  const text = currentText(copy) ?? '';
  return findSecrets(text).length > 0 || linesOf(original).some((line) => text.includes(line)) ? origin : undefined;
}

const linesOf = (text = '') => text.split(/\r?\n/).flatMap((line) => (/^\s*(?:#|$)/.test(line) ? [] : line.trim()));

/** A `.env` in which every setting is blank, a placeholder, or as in the example beside it. */
function isUnfilled(file: string, text: string): boolean {
  const folder = path.dirname(file);
  const examples = namesIn(folder).filter((name) => name.includes('env') && EXAMPLE_NAME.test(name));
  const known = examples.flatMap((name) => linesOf(currentText(path.join(folder, name))));
  const lines = linesOf(text);
  // A real value may have been commented out.
  const all = [...lines, ...(text.match(/(?<=^\s{0,40}#\s{0,40})\w+=.*\S/gm) ?? [])];
  return lines.length > 0 && all.every((line) => known.includes(line) || UNFILLED.test(line));
}

async function checkRead(file: string, named: string, inspection: Inspection): Promise<Finding | undefined> {
  const { host, project, settings } = inspection;
  const kind = secretFileKind(file);
  if (!kind || file.includes(`${path.sep}node_modules${path.sep}`)) return undefined;
  const { matchesGlobs } = await import('../safety/guard/names.ts');
  if (matchesGlobs(settings.readable, file, { project, home: host.home })) return undefined;
  const text = currentText(file) ?? currentText(named) ?? '';
  if (kind === 'name' && file === named && (await import('./plain-settings.ts')).showsNoSecret(file, text, inspection))
    return undefined;
  if (findSecrets(text).length === 0 && !/"auth"\s*:/.test(text)) {
    // A committed `.env` holds defaults that everyone with the repository can see.
    const tracked = () =>
      tryGit(host, ['ls-files', '--error-unmatch', '--', file], { cwd: path.dirname(file), timeoutMs: 3000 });
    if (kind === 'content' || isUnfilled(file, text) || (await tracked()).code === 0) return undefined;
  }
  const copy = realPath(named) === realPath(file) ? '' : `${displayPath(host, named)}, a copy of `;
  return { rule: 'secrets.read', detail: copy + displayPath(host, file) };
}

async function checkWrite({ path: file, added }: Change, { host, project }: Inspection): Promise<Finding | undefined> {
  const text = added();
  const found = secretsIn(text, path.relative(project, file));
  const current = found.length > 0 ? (currentText(file) ?? '') : '';
  const secret = found.find(({ start, end }) => !current.includes(text.slice(start, end)));
  const root = secret && findRepository(path.dirname(file))?.root;
  if (!secret || !root || (root === host.home && root !== project)) return undefined;
  const { code } = await tryGit(host, ['check-ignore', '-q', '--', file], { cwd: root, timeoutMs: 3000 });
  return code === 0 ? undefined : { rule: 'secrets.write', detail: describeSecret(secret, displayPath(host, file)) };
}
