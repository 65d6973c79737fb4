import type { Host } from '../base/host.ts';
import { parseAs } from '../base/rows.ts';
import { dollars } from '../base/words.ts';
import { select } from '../runs/database.ts';
import type { Run, Spend } from '../runs/index.ts';
import { isEvent } from '../runs/shapes.ts';
import { isRun, type Session } from './sessions.ts';
import { empty } from './tab.ts';
import type { Block, Chart, Point } from './view.ts';
import { clock, compact, given } from './words.ts';

const POINTS = 120;

type Sample = Pick<Run, 'spend' | 'context'> & { at: number };

export const contextShare = (context: Run['context']) =>
  context &&
  (context.window ? `${Math.round((100 * context.tokens) / context.window)}%` : `${compact(context.tokens)} tokens`);

export function contextPoint(label: string, { tokens, window }: NonNullable<Run['context']>): Point {
  const share = window ? tokens / window : 0;
  const text = `${compact(tokens)}${window ? ` of ${compact(window)}` : ''}`;
  return { label, value: tokens, text, tone: share >= 0.9 ? 'bad' : share >= 0.7 ? 'warn' : undefined };
}

/** Scaled to its highest point, or to `limit`. Nothing where no point is known. */
export function chartOf(
  title: string,
  shape: Chart['shape'],
  points: Point[],
  figure: (value: number) => string,
  limit = 0,
): Chart | undefined {
  const value = points.reduce((most, point) => Math.max(most, point.value ?? 0), limit);
  return value > 0 ? { kind: 'chart', title, shape, points, top: { value, text: figure(value) } } : undefined;
}

export const SPEND_HEAD = ['Input', 'Cached', 'Output', 'Cost'];
export const spendCells = ({ input, cached, output, costUsd }: Spend) => [
  compact(input),
  compact(cached),
  compact(output),
  dollars(costUsd),
];

/** Evenly spaced, and ending with the latest. */
function samplesOf(host: Host, run: string): Sample[] {
  const query = `SELECT at, data FROM events WHERE id IN (
    SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id DESC) - 1 AS place, count(*) OVER () AS samples
      FROM events INDEXED BY usage_by_run WHERE run = ? AND data ->> 'kind' = 'usage')
    WHERE place % ((samples + ${POINTS - 1}) / ${POINTS}) = 0) ORDER BY id`;
  return select<{ at: number; data: string }>(host, query, run).flatMap(({ at, data }) => {
    const event = parseAs(data, isEvent);
    return event?.kind === 'usage' ? { ...event, at } : [];
  });
}

export function usageBlocks(host: Host, session: Session): Block[] {
  const { spend, context, harness } = session;
  if (!context && Object.keys(spend).length === 0)
    return [empty('Usage is unknown', `${harness} has reported no tokens or cost for this.`)];
  const samples = isRun(session) ? samplesOf(host, session.id) : [];
  const contexts = samples.flatMap((sample) => (sample.context ? contextPoint(clock(sample.at), sample.context) : []));
  const costs = samples.flatMap(({ at, spend: { costUsd } }) =>
    costUsd ? { label: clock(at), value: costUsd, text: dollars(costUsd) } : [],
  );
  return given<Block>(
    { kind: 'table', head: ['', ...SPEND_HEAD], rows: [['Total', ...spendCells(spend)]] },
    contexts.length > 1
      ? chartOf('Context, in tokens', 'series', contexts, compact, context?.window)
      : context && chartOf('Context, in tokens', 'shares', [contextPoint('now', context)], compact, context.window),
    costs.length > 1 && chartOf('Cost so far', 'series', costs, dollars),
  );
}
