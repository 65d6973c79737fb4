import * as is from '../base/shape.ts';
import type { Change, OpenStep, Snapshot, Step, Version } from './model.ts';
import type { StoreState } from './store.ts';

const version = is.record<Version>({ blob: is.string, mode: is.number });
const modes = is.list(is.tuple(is.string, is.number));
const snapshot = is.record<Snapshot>({ tree: is.string, modes, skipped: is.list(is.tuple(is.string, is.string)) });

const change = is.record<Change>({
  path: is.string,
  before: is.optional(version),
  after: is.optional(version),
  by: is.oneOf('other', 'both', undefined),
});

const stepFields = {
  id: is.number,
  kind: is.oneOf('turn', 'command', 'undo'),
  label: is.string,
  harness: is.optionalString,
  conversation: is.optionalString,
  startedAt: is.number,
  checkedAt: is.number,
  changes: is.list(change),
  unsaved: is.strings,
  unconfirmed: is.optionalBoolean,
  undoes: is.optional(is.record({ id: is.number, inPart: is.boolean })),
};

export const isStep = is.record<Step>(stepFields);

export const isStoreState = is.record<StoreState>({
  root: is.string,
  nextId: is.number,
  open: is.list(
    is.record<OpenStep>({ ...stepFields, start: snapshot, rescued: is.list(is.tuple(is.string, version)) }),
  ),
  latest: is.optional(snapshot),
  modes,
  rulesStamp: is.optionalString,
  forced: is.strings,
  bytes: is.number,
  prunedAt: is.number,
  usedAt: is.number,
  limits: is.record({ fileBytes: is.number, storeBytes: is.number, keepMs: is.number }),
});
