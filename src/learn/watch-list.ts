import fs from 'node:fs';
import { unlessItFails } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import type { Project } from '../base/project.ts';
import * as is from '../base/shape.ts';
import { fingerprint } from '../hooks/fingerprint.ts';
import { isFixCue, isPairCue } from './cue-shapes.ts';
import type { CueOf } from './instinct.ts';

export interface Watched<Cue> {
  id: string;
  cue: Cue;
  hint: string;
  /** From other projects, so it is offered once the command has failed here, and never stands in its way. */
  afterFailure?: boolean;
}

/** All that a tool call needs to know of the instincts. It is made from their files, and absent when it would be empty. */
export interface WatchList {
  fixes: Watched<CueOf<'fix'>>[];
  pairs: Watched<CueOf<'pair'>>[];
}

const watched = <Cue>(cue: is.Shape<Cue>) =>
  is.list(is.record<Watched<Cue>>({ id: is.string, cue, hint: is.string, afterFailure: is.optionalBoolean }));
const isWatchList = is.record<WatchList>({ fixes: watched(isFixCue), pairs: watched(isPairCue) });

export const watchFile = (host: Host, project: Project) =>
  dataPath(host, 'instincts/watch-v1', fingerprint(project.mainRoot));

let last: { stamp: string; list: WatchList | undefined } | undefined;

export function readWatchList(host: Host, project: Project): WatchList | undefined {
  const file = watchFile(host, project);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const stamp = `${file} ${stats.ino} ${stats.mtimeMs}`;
  if (last?.stamp !== stamp) {
    const list: unknown = unlessItFails(() => JSON.parse(fs.readFileSync(file, 'utf8')));
    // A damaged one is made again at the next conversation's start.
    last = { stamp, list: isWatchList(list) ? list : undefined };
  }
  return last.list;
}
