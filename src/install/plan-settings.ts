import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { hasConflict } from '../base/config/lock-head.ts';
import { TackError } from '../base/errors.ts';
import { ifPresent, realTarget } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { groupBy, hashValue, type OwnedSetting, type SettingEntry } from './entries.ts';
import type { Spot } from './formats/format.ts';
import { FORMATS } from './formats/index.ts';
import type { Planner } from './plan.ts';

const spotKey = ({ at, marker }: Spot) => JSON.stringify([at, marker]);
const withoutMark = (text: string) => text.replace(/^\ufeff/, '');

export function planSettings(planner: Planner, entries: SettingEntry[], owned: OwnedSetting[]): void {
  const wanted = groupBy(entries, ({ file }) => realTarget(file));
  const recorded = groupBy(owned, ({ file }) => realTarget(file));
  for (const real of new Set([...wanted.keys(), ...recorded.keys()])) {
    const records = recorded.get(real) ?? [];
    planner.attempt(
      () => planSharedFile(planner, real, wanted.get(real) ?? [], records),
      () => {
        planner.plan.owned.settings.push(...records);
        const backup = planner.plan.ledger.backups[real];
        if (backup) planner.plan.backups[real] = backup;
      },
    );
  }
}

function planSharedFile(planner: Planner, real: string, entries: SettingEntry[], records: OwnedSetting[]): void {
  const { file, format: formatName } = (entries[0] ?? records[0]) as OwnedSetting;
  const name = planner.shown(file);
  const before = ifPresent(() => fs.readFileSync(real));
  if (before && (!isUtf8(before) || before.includes(0))) {
    throw new TackError(`${name} is not UTF-8 text`, { hint: 'Save it as UTF-8 and try again.' });
  }
  const format = FORMATS[formatName];
  const current = withoutMark(before?.toString() ?? '');
  const mark = before?.toString().startsWith('\ufeff') ? '\ufeff' : '';
  const backup = planner.plan.ledger.backups[real];
  const earlier = withoutMark(backup?.original ?? '');
  const recorded = groupBy(records, spotKey);
  const hashAt = (text: string, spot: Spot) => {
    const value = format.read(text, spot, name);
    return value === undefined ? undefined : hashValue(value);
  };
  const isOurs = (spot: Spot, hash: string | undefined) => recorded.get(spotKey(spot))?.some((r) => r.hash === hash);
  /** Takes one entry of ours out, giving back the value that it replaced, if any. */
  const takeOut = (text: string, spot: Spot) => {
    if (!isOurs(spot, hashAt(text, spot))) return text;
    const replaced = format.read(earlier, spot, name);
    return replaced === undefined ? format.remove(text, spot, name, earlier) : format.write(text, spot, replaced, name);
  };

  const wanted = groupBy(entries, spotKey);
  const unwanted = records.filter((record) => !wanted.has(spotKey(record)));
  const owned = unwanted.filter((record) => planner.keeps(record) && hashAt(current, record) === record.hash);
  const notes: Parameters<Planner['note']>[] = [];
  const label = (spot: Spot) => `${name}: ${formatName === 'markdown' ? 'the tackroom block' : spot.at.join('.')}`;
  const noteEdit = (spot: Spot) => notes.push(['edited', `${label(spot)} has your edits, and stays as it is.`]);
  const unwritten: OwnedSetting[] = [];
  let text = current;
  let discardsEdits = false;
  for (const record of unwanted.filter((candidate) => !planner.keeps(candidate))) {
    text = takeOut(text, record);
    if (!record.personal && file !== planner.site.configFile && hashAt(text, record)) noteEdit(record);
  }
  for (const [entry] of wanted.values()) {
    const { value, ifTaken, withheld, ...spot } = entry as SettingEntry;
    if (value === undefined) {
      text = format.remove(text, spot, name, '');
      continue;
    }
    const hash = hashValue(value);
    const found = hashAt(text, spot);
    if (withheld && found !== hash) {
      text = takeOut(text, spot);
      if (hashAt(text, spot) === undefined) unwritten.push({ ...spot, hash });
      continue;
    }
    const onRecord = recorded.get(spotKey(spot));
    if (found !== undefined && !isOurs(spot, found)) {
      const isEdit = ifTaken === 'claim' || (onRecord !== undefined && ifTaken === undefined);
      // The same value, put there by the user, stays theirs.
      if (ifTaken === 'yield' || (found === hash && !isEdit)) continue;
      if (found !== hash && ifTaken !== 'replace') {
        const force = planner.force || (hasConflict(format.read(text, spot, name)) && !hasConflict(value));
        discardsEdits ||= isEdit && force;
        if (!isEdit) notes.push(['clash', `${label(spot)} is yours, so ours of that name is not installed.`]);
        else if (!force) noteEdit(spot);
        if (!isEdit || !force) {
          owned.push(...(onRecord ?? []));
          continue;
        }
      }
    }
    if (found !== hash) text = format.write(text, spot, value, name);
    owned.push({ ...spot, hash });
  }

  // Byte for byte from the backup while the file is as we left it; otherwise by taking our entries out of it.
  const withoutUs = (): string | null => {
    if (before && backup?.hashes.includes(shortHash(before))) return backup.original;
    const stripped = records.reduce(takeOut, current);
    const wasOnlyOurs = typeof backup?.original !== 'string' && stripped !== current && format.isEmpty(stripped);
    return !before || wasOnlyOurs ? null : mark + stripped;
  };
  const original = withoutUs();
  const result = entries.length === unwritten.length && owned.length === 0 ? original : mark + text;
  const after = result === null ? undefined : Buffer.from(result);
  if (result !== (before?.toString() ?? null))
    planner.change({ file, real, before, after, shared: true, discardsEdits });
  for (const note of notes) planner.note(...note);
  planner.plan.owned.settings.push(...owned, ...unwritten);
  if (before || after) {
    const hashes = [before, after].flatMap((bytes) => (bytes ? shortHash(bytes) : []));
    planner.plan.backups[real] = { original, hashes: [...new Set(hashes)] };
  }
}
