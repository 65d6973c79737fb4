// What both dashboards draw. The browser's bundle imports this file, so it must need nothing from Node.

export const TABS = ['runs', 'approvals', 'hooks', 'cost', 'memory', 'instincts', 'tasks'] as const;
export type TabName = (typeof TABS)[number];

export type Tone = 'good' | 'bad' | 'warn' | 'accent' | 'muted';

/** What the person is looking at. */
export interface Query {
  tab: TabName;
  search: string;
  /** Every project, and not only this one. */
  everywhere: boolean;
  filter?: string;
  /** A row's id; the first row by default. */
  selected?: string;
  pane?: string;
  /** How many rows, and how many of the latest entries of a timeline, are loaded. */
  rows: number;
  entries: number;
  /** Long output is not folded. */
  whole: boolean;
}

export interface Status {
  text: string;
  tone: Tone;
}

export interface Row {
  id: string;
  status?: Status;
  title: string;
  /** Short facts, the most telling last: a narrow screen drops them from the front. */
  notes: string[];
}

/** Stands where there is nothing to show: why, and the command that changes that. */
export interface Empty {
  kind: 'empty';
  title: string;
  text: string;
  command?: string;
}

export interface Entry {
  kind: 'entry';
  label: string;
  tone?: Tone;
  time?: string;
  text: string;
  /** `code` keeps its spacing, and `aside` is code that matters less. */
  look?: 'code' | 'aside';
}

export interface Point {
  label: string;
  /** Missing where it is not known, which is not zero. */
  value?: number;
  text: string;
  tone?: Tone;
}

export interface Chart {
  kind: 'chart';
  title: string;
  /** `series` runs left to right in time; `shares` has a bar for each name. */
  shape: 'series' | 'shares';
  points: Point[];
  /** The end of the scale. */
  top: { value: number; text: string };
}

export interface Table {
  kind: 'table';
  head: string[];
  rows: string[][];
}

export interface FilePatch {
  kind: 'patch';
  path: string;
  added: number;
  removed: number;
  /** As in a unified diff. */
  lines: string[];
}

export type Block = Empty | Entry | Chart | Table | FilePatch;

export const ACTION_KEYS = {
  allow: 'y',
  always: 'a',
  deny: 'n',
  send: 's',
  stop: 'x',
  resume: 'r',
  resolve: 'r',
  merge: 'm',
} as const;

export interface Action {
  name: keyof typeof ACTION_KEYS;
  /** Names the one thing that was on the screen, so a list that has moved since cannot redirect it. */
  target: string;
  label: string;
  /** Asked first. */
  question: string;
  /** The exact call, for an approval. */
  subject?: string;
  takesText?: boolean;
}

export interface Detail {
  id: string;
  title: string;
  status?: Status;
  facts: string[];
  /** Stays in sight however the blocks are scrolled. */
  alert?: Status;
  panes?: string[];
  pane?: string;
  blocks: Block[];
  /** A timeline: it opens at its end and keeps up. */
  follows?: boolean;
  hasEarlier?: boolean;
  actions?: Action[];
}

export interface Page {
  rows: Row[];
  hasMore?: boolean;
  empty: Empty;
  detail?: Detail;
}

export interface View extends Page {
  tab: TabName;
  scope: string;
  mayAct: boolean;
  /** Live runs by state. */
  counts: Status[];
  approvals: number;
  filters: string[];
  filter?: string;
}

export const READ_ONLY = 'This dashboard only shows. To act, run `tack dashboard` yourself, in a terminal of your own.';

export const titleOf = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);

export function patchTone(line: string): Tone | undefined {
  return line.startsWith('@@') ? 'accent' : line[0] === '+' ? 'good' : line[0] === '-' ? 'bad' : undefined;
}
