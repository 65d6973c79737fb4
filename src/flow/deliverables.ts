import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, realTarget, writeAtomic } from '../base/files.ts';
import { removeLeftovers } from '../base/leftovers.ts';
import { isInside } from '../base/paths.ts';
import type { Desk } from './desk.ts';
import type { Flow } from './model.ts';
import { reportOf } from './report.ts';
import { archiveChange } from './specs/archive.ts';

export const reportFile = (flow: Flow) => path.join(flow.root, '.tack/reports', `${flow.id}.md`);

const exactText = (file: string) => ifPresent(() => fs.readFileSync(file, 'utf8'));

/** Writes the specs once, and the report whenever it has more to say. */
export function deliver(desk: Desk): Flow {
  const { flow } = desk;
  const specs = Object.hasOwn(flow.written, reportFile(flow)) ? {} : archiveChange(flow);
  const written = { ...flow.written };
  for (const [file, after] of Object.entries({ ...specs, [reportFile(flow)]: reportOf(desk) })) {
    if (written[file]?.after === after || !isInside(desk.top, realTarget(file))) continue;
    written[file] = { before: written[file] ? written[file].before : (exactText(file) ?? null), after };
    removeLeftovers(path.dirname(file));
    writeAtomic(file, after);
  }
  return { ...flow, written };
}

/** Takes them back, but for any that someone has edited since. */
export function withdraw(flow: Flow): Flow {
  for (const [file, { before, after }] of Object.entries(flow.written)) {
    if (exactText(file) !== after) continue;
    if (before === null) fs.rmSync(file);
    else writeAtomic(file, before);
  }
  return { ...flow, written: {} };
}
