import path from 'node:path';
import { unlessItFails } from '../base/errors.ts';
import { realTarget } from '../base/files.ts';
import type { Finding } from '../base/finding.ts';
import { count } from '../base/words.ts';
import type { Site } from '../install/site.ts';
import { findFiles } from './files.ts';
import { findHooks } from './hooks.ts';

/** To the installer, a file of ECC's that holds one of our names is the user's. All such findings become one. */
export function foldEccClashes(site: Site, findings: Finding[]): Finding[] {
  const clashOf = ({ message }: Finding) => /^(.+) is yours, so our/.exec(message)?.[1];
  if (!findings.some(clashOf)) return findings;
  const files = unlessItFails(() => findFiles(site, findHooks(site)));
  const theirs = new Set(files?.flatMap(({ file, state }) => (state === 'unedited' ? file : [])));
  const others = findings.filter((finding) => {
    const shown = clashOf(finding)?.replace(/^~(?=\/)/, () => site.host.home);
    return !shown || !theirs.has(realTarget(path.resolve(site.root, shown)));
  });
  if (others.length === findings.length) return findings;
  const message = `ECC's files are in the way of ${count(findings.length - others.length, 'item')} of ours.`;
  return [
    ...others,
    { status: 'warning', subject: site.scope, message, fix: 'Run `tack migrate ecc --retire-files`.' },
  ];
}
