import { count, dollars } from '../../base/words.ts';
import { localDay } from '../../runs/cost.ts';
import { COST_KEYS, type CostKey, type CostRow, costReport } from '../../runs/index.ts';
import { tokensOf } from '../../runs/watch.ts';
import { conversationsOf, liveRuns } from '../sessions.ts';
import { type Context, chosen, empty, projectName, type Tab } from '../tab.ts';
import { chartOf, contextPoint, SPEND_HEAD, spendCells } from '../usage.ts';
import { type Block, type Detail, type Point, titleOf } from '../view.ts';
import { compact, given, matches, oneLine } from '../words.ts';

const BARS = 15;
const REPORTS = [
  ...COST_KEYS.map((id) => ({ id, title: `By ${id}` })),
  { id: 'context', title: 'Context in use' },
] as const;
const NOTHING_SPENT = empty(
  'Nothing spent in this time',
  'Cost and tokens show here as harnesses report them. Press f for another period, or p for other projects.',
);

export default {
  filters: ['30 days', '7 days', '90 days'],
  page(context) {
    const reports = REPORTS.filter(({ title }) => matches(context.query.search, title));
    const report = chosen(reports, context.query);
    return {
      rows: reports.map(({ id, title }) => ({ id, title, notes: [] })),
      empty: NOTHING_SPENT,
      detail: report && {
        id: report.id,
        ...(report.id === 'context' ? contextInUse(context) : costBy(context, report.id)),
      },
    };
  },
} satisfies Tab;

function costBy({ host, project, query, recent }: Context, key: CostKey): Omit<Detail, 'id'> {
  const length = Number.parseInt(query.filter ?? '', 10);
  const now = new Date(host.now());
  const days = Array.from({ length }, (_, i) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - length + 1 + i).getTime(),
  );
  const { rows, total } = recent('cost', [key, days[0], project], () =>
    costReport(host, { by: [key], since: days[0], project }),
  );
  const title = `Cost by ${key}`;
  if (rows.length === 0) return { title, facts: [`the last ${query.filter}`], blocks: [NOTHING_SPENT] };
  const nameOf = (row: CostRow) => (key === 'project' ? projectName(row.project ?? '') : (row[key] ?? ''));
  const sorted = key === 'day' ? rows.toReversed() : rows.toSorted((a, b) => (b.costUsd ?? -1) - (a.costUsd ?? -1));
  const chart = (what: string, amountOf: (row: CostRow) => number | undefined, figure: typeof dollars) => {
    const point = (label: string, row?: CostRow): Point => ({
      label,
      value: row ? amountOf(row) : 0,
      text: figure(row ? amountOf(row) : 0),
    });
    return key === 'day'
      ? chartOf(
          what,
          'series',
          days.map(localDay).map((day) =>
            point(
              day,
              rows.find((row) => row.day === day),
            ),
          ),
          figure,
        )
      : chartOf(
          what,
          'shares',
          sorted.slice(0, BARS).map((row) => point(nameOf(row), row)),
          figure,
        );
  };
  const cells = (name: string, row: CostRow) => [
    name,
    `${row.sessions}${row.unpriced ? ` (${row.unpriced} unpriced)` : ''}`,
    ...spendCells(row),
  ];
  return {
    title,
    facts: given(
      `${dollars(total.costUsd)} in the last ${query.filter}`,
      count(total.sessions, 'session'),
      total.unpriced && `${total.unpriced} of unknown cost`,
      total.estimated && 'partly from your price list',
    ),
    blocks: given<Block>(
      chart('Cost', ({ costUsd }) => costUsd, dollars),
      chart('Tokens, without cache reads', tokensOf, compact),
      {
        kind: 'table',
        head: [titleOf(key), 'Sessions', ...SPEND_HEAD],
        rows: [...sorted.map((row) => cells(nameOf(row), row)), cells('Total', total)],
      },
    ),
  };
}

function contextInUse(context: Context): Omit<Detail, 'id'> {
  const sessions = [
    ...liveRuns(context.host, context.project),
    ...conversationsOf(context).filter(({ state }) => state !== 'ended'),
  ];
  const points = sessions.flatMap(({ title, harness, context: used }) =>
    used ? contextPoint(oneLine(title) || harness, used) : [],
  );
  const widest = Math.max(0, ...sessions.map(({ context: used }) => used?.window ?? 0));
  const chart = chartOf(
    'Tokens in context',
    'shares',
    points.sort((a, b) => (b.value ?? 0) - (a.value ?? 0)),
    compact,
    widest,
  );
  return {
    title: 'Context in use',
    facts: given(
      count(sessions.length, 'live session'),
      sessions.length > points.length && `${sessions.length - points.length} of unknown size`,
    ),
    blocks: [
      chart ??
        empty('No context to show', "This shows how full each live agent's context window is, where its harness says."),
    ],
  };
}
