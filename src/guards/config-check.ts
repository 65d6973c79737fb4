import path from 'node:path';
import { displayPath, isInside } from '../base/paths.ts';
import { checkFileKind } from '../safety/check-files.ts';
import type { Finding } from '../safety/guard/types.ts';
import { currentText, type Inspection } from './inspection.ts';

/** Changes that make an existing lint, format or type-check file check less. */
export async function checkConfig({ changes, host, project, authorship, prompt }: Inspection): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const change of changes) {
    const kind = change.action === 'write' || change.action === 'remove' ? checkFileKind(change.path) : undefined;
    if (!kind || !isInside(project, change.path) || authorship(change.path) === 'made') continue;
    const before = currentText(change.path);
    const { isDisposable } = await import('../safety/guard/names.ts');
    if (before === undefined || isDisposable(path.relative(project, change.path))) continue;
    const { CHECK_TABLE, weakening } = await import('../safety/weakening.ts');
    const after = change.after();
    let how: string | undefined;
    if (change.action === 'remove') how = kind === 'lint' || kind === 'format' ? 'is removed' : undefined;
    else if (after !== undefined) {
      how = weakening(kind, before, after);
      if (how && prompt) {
        const { isRequested } = await import('./requested.ts');
        const [asked, known] = [prompt(), new Set(before.split('\n'))];
        const newLines = after
          .split('\n')
          .filter((line) => !known.has(line))
          .join('\n');
        how = weakening(kind, before, after, (setting) => isRequested(asked, setting, newLines));
      }
    } else if (
      kind !== 'shared' ||
      change
        .added()
        .split(/\W+/)
        .some((word) => CHECK_TABLE.test(word))
    ) {
      how = 'changes in a way that cannot be checked beforehand (an edit tool can be)';
    }
    if (how) findings.push({ rule: 'config.weaken', detail: `${displayPath(host, change.path)} ${how}` });
  }
  return findings;
}
