import { bornAt, Disk } from './disk.ts';
import { rescueBytes } from './limits.ts';
import { type Change, isSame, type OpenStep, type Snapshot, type Version } from './model.ts';
import { saveFiles } from './objects.ts';
import { paced } from './paced.ts';
import { type Store, splitZ } from './store.ts';

/** File times come from a clock that lags the system's by up to a tick. */
export const CLOCK_SLACK_MS = 20;

/** What differs between the start of a step and `end`, whoever did it. Undoing these changes must lose nothing. */
export async function changesSince(store: Store, step: OpenStep, end: Snapshot) {
  const disk = new Disk(store.root);
  const { changes, moved } = await compare(store, step.start, end);
  const rescuedNames = step.rescued.map(([file]) => file);
  const rescuedNow = await saveFiles(store, disk, rescuedNames, rescueBytes(store.limits));
  for (const [path, before] of step.rescued) changes.set(path, { path, before, after: rescuedNow.get(path) });

  const [wasSkipped, isSkipped] = [new Map(step.start.skipped), new Map(end.skipped)];
  const unsaved = [...wasSkipped].filter(([file, stamp]) => isSkipped.get(file) !== stamp).map(([file]) => file);
  const result = { changes: [] as Change[], unsaved: unsaved.filter((file) => !changes.get(file)?.before) };
  for await (const change of paced(changes.values())) {
    const { path, before, after } = change;
    const stats = disk.file(path);
    if (isSame(before, after) || (!before && wasSkipped.has(path))) continue;
    // It left the snapshot but not the disk: it is now ignored, or too large.
    if (!after && stats) {
      const grown = await saveFiles(store, disk, [path], rescueBytes(store.limits));
      if (!grown.has(path)) result.unsaved.push(path);
      else if (!isSame(before, grown.get(path))) result.changes.push({ ...change, after: grown.get(path) });
      continue;
    }
    // It entered the snapshot but is not new: no longer ignored, or moved in. This may be the only copy.
    const startedAt = step.startedAt - CLOCK_SLACK_MS;
    if (!before && stats && bornAt(stats) < startedAt && !moved.has(path)) {
      if (stats.ctimeMs >= startedAt) result.unsaved.push(path);
    } else result.changes.push(change);
  }
  result.changes.sort((a, b) => (a.path < b.path ? -1 : 1));
  return result;
}

async function compare(store: Store, start: Snapshot, end: Snapshot) {
  const changes = new Map<string, Change>();
  const moved = new Set<string>();
  const [startModes, endModes] = [new Map(start.modes), new Map(end.modes)];
  const version = (modes: Map<string, number>, path: string, mode = '0', blob = ''): Version | undefined =>
    Number(mode) === 0 ? undefined : { blob, mode: modes.get(path) ?? Number.parseInt(mode, 8) };
  const note = (path: string, side: Partial<Change>) => changes.set(path, { ...changes.get(path), path, ...side });

  const diff = ['diff-tree', '-r', '-z', '--find-renames', '-l300', start.tree, end.tree];
  const fields = start.tree === end.tree ? [] : splitZ(await store.git(diff));
  for (let i = 0; i < fields.length; ) {
    const [oldMode, newMode, oldBlob, newBlob, status] = (fields[i++] as string).slice(1).split(' ');
    const from = fields[i++] as string;
    const to = status?.startsWith('R') ? (fields[i++] as string) : from;
    if (to !== from) moved.add(to);
    note(from, { before: version(startModes, from, oldMode, oldBlob) });
    note(to, { after: version(endModes, to, newMode, newBlob) });
  }

  const chmodded = new Set([...startModes.keys(), ...endModes.keys()]);
  for (const path of chmodded)
    if (changes.has(path) || startModes.get(path) === endModes.get(path)) chmodded.delete(path);
  for (const entry of chmodded.size > 0 ? splitZ(await store.git(['ls-tree', '-rz', end.tree])) : []) {
    const path = entry.slice(entry.indexOf('\t') + 1);
    const [mode, , blob] = entry.split(/[ \t]/, 3);
    if (!chmodded.has(path)) continue;
    note(path, { before: version(startModes, path, mode, blob), after: version(endModes, path, mode, blob) });
  }
  return { changes, moved };
}
