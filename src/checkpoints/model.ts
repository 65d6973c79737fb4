/** A file's content as a git blob, with its whole POSIX mode: type and permissions. */
export interface Version {
  blob: string;
  mode: number;
}

export const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';
export const FILE = 0o100000;
export const LINK = 0o120000;

export const isLink = ({ mode }: Version) => (mode & 0o170000) === LINK;
export const isSame = (a?: Version, b?: Version) => a?.blob === b?.blob && a?.mode === b?.mode;

/** A working tree at one moment. Paths are relative to its top, with forward slashes. */
export interface Snapshot {
  tree: string;
  /** A tree knows only whether a file is executable. These are the files with other than the usual permissions. */
  modes: [path: string, mode: number][];
  /** Files left out as too large or unreadable, each with a stamp that changes when the file does. */
  skipped: [path: string, stamp: string][];
}

export interface Change {
  path: string;
  /** Missing where there was no file. */
  before?: Version;
  after?: Version;
  /** Missing when the agent alone changed it. `both`: someone else changed it too. */
  by?: 'other' | 'both';
}

/** Something that changed the working tree, and can be undone. */
export interface Step {
  id: number;
  /** A `command` is a destructive one, within a turn. */
  kind: 'turn' | 'command' | 'undo';
  /** The start of the prompt or command, redacted. */
  label: string;
  harness?: string;
  conversation?: string;
  startedAt: number;
  /** When `changes` was last brought up to date. */
  checkedAt: number;
  changes: Change[];
  /** Files that changed too, but whose earlier content is not in the store. */
  unsaved: string[];
  /** No call of the agent was logged, so the changes may be anyone's. */
  unconfirmed?: boolean;
  /** For an undo: the step that it took back, and whether only some of its files were chosen. */
  undoes?: { id: number; inPart: boolean };
}

/** A turn or command whose end has not been seen. */
export interface OpenStep extends Step {
  start: Snapshot;
  /** Ignored files that were saved before a destructive command. */
  rescued: [path: string, version: Version][];
}

export const agentChanges = (step: Step) => step.changes.filter((change) => change.by !== 'other');
