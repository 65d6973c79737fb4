import path from 'node:path';
import { BARE_DIFF, git, tryGit } from '../base/git.ts';
import type { Host } from '../base/host.ts';
import { REBUILT_FOLDERS } from '../checkpoints/ignore-rules.ts';
import { splitZ } from '../checkpoints/store.ts';
import { describeSecret, secretsIn } from '../guards/secrets/check.ts';
import { smallText } from '../safety/disk.ts';
import { patchLines } from './tree.ts';

/** Secrets in the lines added since a commit: by default, in all that is not pushed or else not committed. */
export async function addedSecrets(host: Host, cwd: string, since?: string): Promise<string[]> {
  const ask = async (...args: string[]) => (await tryGit(host, args, { cwd })).stdout.trim();
  const base =
    since || (await ask('merge-base', 'HEAD', '@{upstream}')) || (await ask('rev-parse', '-q', '--verify', 'HEAD'));
  const excluded = REBUILT_FOLDERS.map((name) => `--exclude=${name}/`);
  const [diff, fresh] = await Promise.all([
    base ? git(host, [...BARE_DIFF, '--end-of-options', base, '--'], { cwd }) : '',
    git(host, ['ls-files', base ? '-zo' : '-zco', '--exclude-standard', ...excluded], { cwd }),
  ]);
  const found = (file: string, text: string) => secretsIn(text, file).map((secret) => describeSecret(secret, file));
  return [
    ...diff
      .split(/^diff --git /m)
      .flatMap((patch) => found(/^\+\+\+ (.+)/m.exec(patch)?.[1]?.trim() ?? '', patchLines(patch).added.join('\n'))),
    ...splitZ(fresh).flatMap((file) => found(file, smallText(path.join(cwd, file)) ?? '')),
  ];
}
