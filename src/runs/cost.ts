import type { Host } from '../base/host.ts';
import { addSpend, SPEND_KEYS } from '../harness/driver-kit.ts';
import { listConversations } from './conversations.ts';
import { execute, select } from './database.ts';
import { readImportedSpend } from './imported-spend.ts';
import type { Spend } from './model.ts';

export const COST_KEYS = ['day', 'project', 'harness', 'model'] as const;
export type CostKey = (typeof COST_KEYS)[number];

/** Every time zone's midnight is a multiple of this. */
const SLOT_MS = 15 * 60_000;
const UNKNOWN = 'unknown';

export interface CostRow extends Spend, Partial<Record<CostKey, string>> {
  /** Runs and interactive conversations. */
  sessions: number;
  /** How many of them have no known cost, and so add nothing to `costUsd`. */
  unpriced: number;
  /** Some of `costUsd` comes from the user's price list, or was imported. */
  estimated: boolean;
}

type Stored = Record<keyof Spend, number | null>;

const spendOf = (row: Stored): Spend =>
  Object.fromEntries(SPEND_KEYS.flatMap((key) => (row[key] === null ? [] : [[key, row[key]]])));

export function recordSpend(host: Host, run: string, model: string | undefined, spend: Spend, estimated = false) {
  const sums = SPEND_KEYS.map((key) => `${key} = coalesce(${key} + excluded.${key}, ${key}, excluded.${key})`);
  execute(
    host,
    `INSERT INTO spend VALUES (?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET ${sums.join(', ')}, estimated = estimated OR excluded.estimated`,
    ...[run, model ?? UNKNOWN, host.now() - (host.now() % SLOT_MS)],
    ...SPEND_KEYS.map((key) => spend[key] ?? null),
    Number(estimated),
  );
}

/** What the harness itself has reported of a run, by model. */
export function reportedSpend(host: Host, run: string): Record<string, Spend> {
  const query = `SELECT model, sum(input) AS input, sum(cached) AS cached, sum(output) AS output,
    sum(iif(estimated, NULL, costUsd)) AS costUsd FROM spend WHERE run = ? GROUP BY model`;
  return Object.fromEntries(
    select<Stored & { model: string }>(host, query, run).map((row) => [row.model, spendOf(row)]),
  );
}

export function localDay(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

interface Entry extends Record<Exclude<CostKey, 'day'>, string> {
  session: string;
  at: number;
  spend: Spend;
  estimated: boolean;
}

function entries(host: Host, since: number, project: string | undefined): Entry[] {
  // A run that has reported nothing still has a row, which says so.
  const query = `SELECT id AS session, project, harness, coalesce(model, data ->> 'model', '${UNKNOWN}') AS model,
      coalesce(at, data ->> 'startedAt') AS spentAt, input, cached, output, costUsd, estimated
    FROM runs LEFT JOIN spend ON run = id WHERE spentAt >= ? AND project = coalesce(?, project)`;
  const rows = select<Stored & Entry & { spentAt: number }>(host, query, since - (since % SLOT_MS), project ?? null);
  const conversations = listConversations(host, { since, project });
  const priced = new Set(conversations.flatMap(({ id, spend }) => (spend.costUsd === undefined ? [] : id)));
  const imported = readImportedSpend(host).filter(
    (entry) => entry.at >= since && entry.project === (project ?? entry.project) && !priced.has(entry.session),
  );
  return [
    ...imported.map((entry) => ({ ...entry, estimated: true })),
    ...rows.map((row) => ({ ...row, at: row.spentAt, spend: spendOf(row), estimated: Boolean(row.estimated) })),
    ...conversations.map(({ id, lastAt, model = UNKNOWN, spend, project, harness }) => ({
      ...{ session: id, at: lastAt, project, harness, model, spend },
      estimated: false,
    })),
  ];
}

function total(list: Entry[]): CostRow {
  const sessions = new Set(list.map(({ session }) => session));
  const priced = new Set(list.filter(({ spend }) => spend.costUsd !== undefined).map(({ session }) => session));
  return {
    ...list.map(({ spend }) => spend).reduce(addSpend, {}),
    sessions: sessions.size,
    unpriced: sessions.size - priced.size,
    estimated: list.some(({ estimated }) => estimated),
  };
}

/** Spend of runs and of interactive conversations, in rows ordered by the keys. Days are local. */
export function costReport(
  host: Host,
  { by, since = 0, project }: { by: readonly CostKey[]; since?: number; project?: string },
) {
  const all = entries(host, since, project);
  const groups = new Map<string, Entry[]>();
  for (const entry of all) {
    const name = JSON.stringify(
      Object.fromEntries(by.map((key) => [key, key === 'day' ? localDay(entry.at) : entry[key]])),
    );
    if (!groups.get(name)?.push(entry)) groups.set(name, [entry]);
  }
  const rows = [...groups.keys()]
    .sort()
    .map((name): CostRow => ({ ...JSON.parse(name), ...total(groups.get(name) ?? []) }));
  return { rows, total: total(all) };
}
