import { ACTION_KEYS, type Action, type Query, TABS, type TabName, type View } from './view.ts';

// The keys that both dashboards share. The browser's bundle imports this file too.

const ROWS = 100;
const ENTRIES = 200;
export const MOST = { rows: 20_000, entries: 20_000, search: 200 };

export const KEYS = [
  [`1-${TABS.length}`, 'switch tab'],
  ['j k ↓ ↑', 'move; scroll in an opened row'],
  ['g G', 'go to the start, or the end'],
  ['h l ← →', 'switch pane'],
  ['Enter Esc', 'open the row, and go back'],
  ['/', 'search'],
  ['f', 'next filter'],
  ['p', 'this project, or all projects'],
  ['e', 'expand or fold long output'],
  ['b', 'load earlier output'],
  ['y n', 'allow or deny what waits'],
  ['a', 'allow a command until its run ends'],
  ['s x r m', 'send to, stop, resume or merge a run'],
  ['?', 'this help'],
] as const;

export function firstQuery(tab: TabName, everywhere: boolean): Query {
  return { tab, everywhere, search: '', rows: ROWS, entries: ENTRIES, whole: false };
}

export const select = (query: Query, selected: string): Query => ({ ...query, selected, entries: ENTRIES });

/** Another list, from its top. */
export function narrow(query: Query, change: Partial<Query>): Query {
  return { ...query, ...change, selected: undefined, rows: ROWS, entries: ENTRIES };
}

export const withMoreRows = (query: Query): Query => ({ ...query, rows: Math.min(MOST.rows, query.rows * 2) });

export const withEarlier = (query: Query): Query => ({ ...query, entries: Math.min(MOST.entries, query.entries * 3) });

/** Keeps the row that is shown, so that rows arriving above it do not take its place. */
export const pinned = (query: Query, view: View): Query => ({ ...query, selected: view.detail?.id });

export function move(query: Query, view: View, by: number): Query {
  const from = view.rows.findIndex(({ id }) => id === query.selected);
  const to = Math.max(0, Math.min(view.rows.length - 1, from + by));
  const row = view.rows[to];
  if (!row) return query;
  const moved = select(query, row.id);
  return view.hasMore && to > query.rows - ROWS / 4 ? withMoreRows(moved) : moved;
}

function next(all: readonly string[] = [], current: string | undefined, by: number): string | undefined {
  return all[(Math.max(0, all.indexOf(current ?? '')) + by + all.length) % all.length];
}

/** Where a key leads, if it is one of these. Arrows arrive as `j`, `k`, `h` and `l`. */
export function navigate(query: Query, view: View, key: string): Query | undefined {
  const tab = /^\d$/.test(key) ? TABS[Number(key) - 1] : undefined;
  if (tab) return firstQuery(tab, query.everywhere);
  switch (key) {
    case 'j':
    case 'k':
      return move(query, view, key === 'j' ? 1 : -1);
    case 'g':
    case 'G':
      return move(query, view, key === 'G' ? view.rows.length : -view.rows.length);
    case 'h':
    case 'l':
      return { ...query, pane: next(view.detail?.panes, view.detail?.pane, key === 'l' ? 1 : -1) };
    case 'f':
      return narrow(query, { filter: next(view.filters, view.filter, 1) });
    case 'p':
      return narrow(query, { everywhere: !query.everywhere });
    case 'e':
      return { ...query, whole: !query.whole };
    case 'b':
      return view.detail?.hasEarlier ? withEarlier(query) : query;
    default:
      return undefined;
  }
}

export function actionFor(view: View, key: string): Action | undefined {
  return view.detail?.actions?.find(({ name }) => ACTION_KEYS[name] === key);
}
