import path from 'node:path';
import { findRepository, tryGit } from '../../base/git.ts';
import { displayPath } from '../../base/paths.ts';
import { realPath } from '../../safety/disk.ts';
import { isCompose } from '../../safety/guard/compose.ts';
import type { Finding } from '../../safety/guard/types.ts';
import { mayHoldSecrets, secretFileKind } from '../../safety/secret-files.ts';
import { findSecrets, type Secret } from '../../safety/secrets.ts';
import type { Command } from '../../safety/shell/index.ts';
import { type Change, currentText, type Inspection } from '../inspection.ts';

const TEST_FILE = /(?:^|[\\/._-])(?:tests?|specs?|fixtures?|testdata|mocks?|examples?)(?:[\\/._-]|$)/i;
/** From everyone's documentation: the sample token of jwt.io, the key of Azure's emulator, and SQL Server's password. */
const PUBLISHED =
  /\.SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c$|Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq|Str[o0]ng\W?Passw0rd/;

/** In tests and examples, a random-looking password is most likely made up; an issued key is not. */
export const secretsIn = (text: string, relativePath: string): Secret[] =>
  findSecrets(text).filter(
    ({ certain, start, end }) => (certain || !TEST_FILE.test(relativePath)) && !PUBLISHED.test(text.slice(start, end)),
  );

export const describeSecret = ({ kind, masked }: Secret, place: string) => `${masked} (${kind}) in ${place}`;

const MAX_READS = 20;

export async function checkSecrets(inspection: Inspection): Promise<Finding[]> {
  const { call, changes, analysis, shownCredentials } = inspection;
  const { commands } = analysis;
  const findings: (Finding | undefined)[] = shownCredentials.map((command) => ({ rule: 'secrets.print', command }));
  findings.push(...(await checkReads(inspection)));
  for (const change of changes) if (change.action === 'write') findings.push(await checkWrite(change, inspection));
  if (commands.some(({ name, args }) => name === 'git' && args.includes('commit')))
    findings.push(await (await import('./commit.ts')).checkCommit(inspection));
  if (commands.some(mayReadUnnamed))
    findings.push(...(await (await import('./unnamed-files.ts')).checkUnnamedFiles(inspection)));
  if (call.kind === 'shell' && commands.some((command) => mayPrintVariables(command, call.command)))
    findings.push(...(await import('./variables.ts')).checkVariables(call.command, inspection));
  return findings.filter((finding) => finding !== undefined);
}

function mayReadUnnamed(command: Command): boolean {
  const { name, args } = command;
  if (/grep$|^rg$/.test(name)) return args.some((arg) => /^-\w*[rRu]|^--(?:recursive|no-ignore)/.test(arg));
  return name === 'find' || (args.includes('config') && isCompose(command));
}

function mayPrintVariables({ name, args, code }: Command, line: string): boolean {
  if (code !== undefined) return code.includes('env');
  if (/^(?:echo|printf)$/.test(name)) return line.includes('$');
  return name === 'printenv' || (/^(?:env|set|export)$/.test(name) && /^(?:-p)?$/.test(args.join()));
}

async function checkReads(inspection: Inspection): Promise<(Finding | undefined)[]> {
  const { reads, copies, originOf } = inspection;
  const suspects = [...new Set(reads)].flatMap((file) => {
    const real = realPath(file);
    const secret = copies.get(real) ?? [file, real].find(secretFileKind);
    const origin = secret ? undefined : originOf(real);
    return secret || origin || mayHoldSecrets(real) ? [{ file, secret, origin }] : [];
  });
  if (suspects.length === 0) return [];
  const { checkRead, isStillCopy } = await import('./reads.ts');
  // The surest come first, so that many plain configs cannot crowd them out.
  suspects.sort((a, b) => Number(!a.secret) - Number(!b.secret));
  return Promise.all(
    suspects.slice(0, MAX_READS).map(({ file, secret, origin }) => {
      const source = secret ?? (origin && isStillCopy(file, origin) ? origin : undefined);
      return source || mayHoldSecrets(realPath(file)) ? checkRead(source ?? file, file, inspection) : undefined;
    }),
  );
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
