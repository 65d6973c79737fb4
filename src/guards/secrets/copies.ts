import path from 'node:path';
import type { Host } from '../../base/host.ts';
import { realPath } from '../../safety/disk.ts';
import { secretFileKind } from '../../safety/secret-files.ts';
import type { Command } from '../../safety/shell/index.ts';
import { pathsOf, type TouchedFile } from '../../safety/shell/touched-files.ts';
import { passesValuesOn } from './screen.ts';

/** The files that a line fills from a secret one, each with that original. `earlier` knows those of earlier calls. */
export function secretCopies(
  touched: TouchedFile[],
  host: Host,
  earlier: (file: string) => string | undefined,
): Map<string, string> {
  const copies = new Map<string, string>();
  const originOf = (file: string) =>
    copies.get(realPath(file)) ?? (secretFileKind(file) ? file : earlier(realPath(file)));
  const inputsOf = (command: Command | undefined): string[] =>
    !command || !passesValuesOn(command)
      ? []
      : [
          ...touched.filter((one) => one.command === command && one.action === 'read').map((one) => one.path),
          ...inputsOf(command.upstream),
        ];
  for (const { action, path: file, command, effect } of touched) {
    if (!/^(?:write|append|create)$/.test(action)) continue;
    if (command.redirects.some(({ target, errors }) => errors && target === effect.target)) continue;
    const sources = effect.sources?.flatMap((word) => pathsOf(word, command.cwd, host));
    const namesakes = sources?.filter(
      (source) => sources.length === 1 || path.basename(source) === path.basename(file),
    );
    const origin = (namesakes ?? inputsOf(command)).map(originOf).find(Boolean);
    if (origin) copies.set(realPath(file), origin);
  }
  return copies;
}
