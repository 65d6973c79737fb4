import fs from 'node:fs';
import path from 'node:path';
import { listFolder, TEMPORARY_SUFFIX } from './files.ts';
import { signalProcess } from './process.ts';

/** Removes the temporary files of processes that were killed while writing here, so that nobody commits them. */
export function removeLeftovers(folder: string): void {
  for (const { name } of listFolder(folder)) {
    const writer = name.endsWith(TEMPORARY_SUFFIX) && Number(name.split('.').at(-2));
    if (writer && !signalProcess(writer, 0)) fs.rmSync(path.join(folder, name), { force: true });
  }
}
