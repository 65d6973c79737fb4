import fs from 'node:fs';
import path from 'node:path';
import { unlessItFails } from '../../base/errors.ts';
import { isDisposable } from '../../safety/guard/names.ts';
import { mayHoldSecrets, secretFileKind } from '../../safety/secret-files.ts';

/** Such files lie near the top of a project, and the calls that look for them are too common to walk further. */
const MAX_FOLDERS = 40;
const MAX_FILES = 40;
const PERSONAL = /local|override|prod/i;
const PASSED_OVER = /^(?:\.git|tests?|__tests__|fixtures?|testdata|examples?)$/;

/** The files that may hold credentials, in these folders and the nearest below them. */
export function secretFilesNear(starts: string[], isSkipped?: (name: string) => boolean): string[] {
  const folders = [...starts];
  const files: string[] = [];
  for (let i = 0; i < Math.min(folders.length, MAX_FOLDERS); i++) {
    const folder = folders[i] as string;
    for (const entry of unlessItFails(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      const file = path.join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (secretFileKind(file) || (PERSONAL.test(entry.name) && mayHoldSecrets(file))) files.push(file);
      } else if (!PASSED_OVER.test(entry.name) && !isDisposable(entry.name) && !isSkipped?.(entry.name))
        folders.push(file);
    }
  }
  return files.slice(0, MAX_FILES);
}
