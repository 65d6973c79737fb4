import { KEYS } from '../overview/navigate.ts';
import type { Detail, Row } from '../overview/view.ts';
import { given } from '../overview/words.ts';
import { footer, messageLines, scope, tabs } from './bars.ts';
import { blockLines } from './blocks.ts';
import type { State } from './state.ts';
import { fit, type Line, rule, type Span, spaces, spread, widthOf, wrap } from './text.ts';

/** From this width the list stands beside the detail, and not above it. */
const WIDE = 120;
const SMALLEST = { width: 40, height: 12 };

export interface Frame {
  lines: Line[];
  listTop: number;
  /** Of whatever scrolls: its first line, the furthest that can be, and the lines in sight. */
  scroll: { top: number; most: number; page: number };
}

type Size = { width: number; height: number };

const filled = (lines: Line[], height: number) => Array.from({ length: height }, (_, i) => lines[i] ?? []);
const STILL = { top: 0, most: 0, page: 1 };

export function frame(state: State, { width, height }: Size): Frame {
  if (width < SMALLEST.width || height < SMALLEST.height) {
    return { lines: [[['Make the terminal larger, or press q.']]], listTop: 0, scroll: { ...STILL, page: 0 } };
  }
  const middle = body(state, { width, height: height - 3 });
  const lines = [
    tabs(state.view, width),
    scope(state, width),
    ...filled(middle.lines, height - 3),
    footer(state, width),
  ];
  const message = state.mode === 'browse' ? messageLines(state, width) : [];
  lines.splice(height - message.length, message.length, ...message);
  return { listTop: state.listTop, scroll: STILL, ...middle, lines };
}

function body(state: State, size: Size): Partial<Frame> & Pick<Frame, 'lines'> {
  const { view, mode } = state;
  const { width, height } = size;
  if (mode === 'help') {
    const keys = [...KEYS, ['PgUp PgDn', 'scroll by a page'], ['q', 'quit; runs go on']];
    return {
      lines: [[], ...keys.map(([key = '', effect = '']): Line => [[`  ${key.padEnd(12)}`, 'accent'], [effect]])],
    };
  }
  if (typeof mode === 'object' && mode.action.subject) {
    const call = wrap(mode.action.subject, width - 4).map((line): Line => [[`  ${line}`]]);
    return scrolled([[], [[` ${mode.action.question}`, 'warn', 'bold']], []], call, mode.scroll, size);
  }
  if (!view.detail) return { lines: blockLines([view.empty], width) };
  if (state.opened) return detail(view.detail, state.scroll, size);
  if (width >= WIDE) {
    const left = Math.min(72, Math.floor(width * 0.45));
    const rows = list(state, { width: left, height });
    const right = detail(view.detail, state.scroll, { width: width - left - 1, height });
    const lines = filled(rows.lines, height).map(
      (row, i): Line => [...fit(row, left), ['│', 'muted'], ...(right.lines[i] ?? [])],
    );
    return { ...rows, ...right, lines };
  }
  const tall = Math.min(view.rows.length, Math.floor(height / 3));
  const rows = list(state, { width, height: tall });
  const below = detail(view.detail, state.scroll, { width, height: height - tall - 1 });
  return { ...rows, ...below, lines: [...filled(rows.lines, tall), rule(width), ...below.lines] };
}

function list({ view, listTop }: State, { width, height }: Size) {
  const at = Math.max(
    0,
    view.rows.findIndex(({ id }) => id === view.detail?.id),
  );
  const top = Math.max(0, at - height + 1, Math.min(listTop, at, view.rows.length - height));
  const rows = view.rows.slice(top, top + height);
  const widest = (text: (row: Row) => string | undefined) =>
    Math.max(0, ...rows.map((row) => widthOf(text(row) ?? '')));
  const status = widest((row) => row.status?.text);
  const columns = (rows[0]?.notes ?? [])
    .map((_, i) => ({ i, size: widest((row) => row.notes[i]) }))
    .filter(({ size }) => size);
  while (columns.length > 1 && columns.reduce((sum, { size }) => sum + size + 2, status) > width * 0.56)
    columns.shift();
  const lines = rows.map((row): Line => {
    const isSelected = row.id === view.detail?.id;
    const notes = columns.flatMap(
      ({ i, size }): Line => [spaces(size + 2 - widthOf(row.notes[i] ?? '')), [row.notes[i] ?? '', 'muted']],
    );
    const state = fit([[row.status?.text ?? '', row.status?.tone]], status && status + 2);
    const line = spread([[isSelected ? '›' : ' '], ...state, [row.title]], [...notes, [' ']], width);
    return isSelected ? line.map(([text]): Span => [text, 'inverse']) : line;
  });
  return { lines, listTop: top };
}

let laidOut: { detail: Detail; width: number; lines: Line[] } | undefined;

function detail(shown: Detail, scroll: number | undefined, size: Size) {
  const { title, status, facts, alert, panes, pane, blocks, follows, hasEarlier } = shown;
  const width = size.width - 2;
  if (laidOut?.detail !== shown || laidOut.width !== width) {
    const earlier: Line[] = hasEarlier ? [[['… b loads what came before', 'muted']]] : [];
    laidOut = { detail: shown, width, lines: [...earlier, ...blockLines(blocks, width)] };
  }
  const few = (text: string) => (text ? wrap(text, width).slice(0, size.height < 12 ? 1 : 2) : []);
  const head: Line[] = [
    spread([[title, 'bold']], status ? [[` ${status.text}`, status.tone, 'bold']] : [], width),
    ...few(facts.join(' · ')).map((line): Line => [[line, 'muted']]),
    ...few(alert?.text ?? '').map((line): Line => [[line, alert?.tone]]),
    (panes ?? []).map((name): Span => [` ${name} `, name === pane ? 'inverse' : 'muted']),
  ];
  const result = scrolled(head, laidOut.lines, scroll ?? (follows ? Number.POSITIVE_INFINITY : 0), { ...size, width });
  return { ...result, lines: result.lines.map((line): Line => [[' '], ...line]) };
}

/** A fixed head, whose last line also says how much is out of sight, above lines that scroll. */
function scrolled(head: Line[], lines: Line[], wanted: number, { width, height }: Size) {
  const page = Math.max(1, height - head.length);
  const most = Math.max(0, lines.length - page);
  const top = Math.min(wanted, most);
  const hidden = given(top && `↑ ${top}`, most - top && `↓ ${most - top}`).join('  ');
  const last = spread(head.at(-1) ?? [], [[hidden, 'muted']], width);
  return { lines: [...head.slice(0, -1), last, ...lines.slice(top, top + page)], scroll: { top, most, page } };
}
