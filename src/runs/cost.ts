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

/** What a group's runs are known to have cost. */
export function costOfGroup(host: Host, group: string): number {
  const query = 'SELECT total(costUsd) AS cost FROM runs JOIN spend ON run = id WHERE grouped = ?';
  return select<{ cost: number }>(host, query, group)[0]?.cost ?? 0;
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

type Keys = Partial<Record<CostKey, string>>;

/** Summed by the database, since a schedule soon leaves more runs than are worth reading one by one. */
function ofRuns(host: Host, by: readonly CostKey[], since: number, project: string | undefined) {
  const sums = `count(DISTINCT seq) AS sessions, count(DISTINCT iif(costUsd IS NULL, NULL, seq)) AS priced,
    ${SPEND_KEYS.map((key) => `sum(${key}) AS ${key}`).join(', ')}, max(estimated) AS estimated`;
  const keys = by.map((key) => (key === 'day' ? `date(at / 1000, 'unixepoch', 'localtime') AS day` : key));
  // A run that has reported nothing still has a row, which says so. The `iif` spares the others' JSON from being read.
  const query = `WITH entries AS MATERIALIZED (
      SELECT seq, ${keys.join(', ')}, ${SPEND_KEYS.join(', ')}, estimated FROM (
        SELECT seq, project, harness, model, at, ${SPEND_KEYS.join(', ')}, estimated
          FROM spend CROSS JOIN runs ON run = id WHERE at >= ?1
        UNION ALL
        SELECT seq, project, harness, coalesce(data ->> 'model', '${UNKNOWN}'), created, NULL, NULL, NULL, NULL, 0
          FROM runs WHERE created >= ?1 AND iif(EXISTS (SELECT 1 FROM spend WHERE run = id), NULL, data ->> 'startedAt') NOT NULL
      ) WHERE project = coalesce(?2, project))
    SELECT json_object(${by.map((key) => `'${key}', ${key}`).join(', ')}) AS keys, ${sums} FROM entries GROUP BY ${by.join(', ')}
    UNION ALL SELECT NULL, ${sums} FROM entries`;
  type Row = Stored & { keys: string | null; sessions: number; priced: number; estimated: number | null };
  return select<Row>(host, query, since - (since % SLOT_MS), project ?? null).map(
    ({ keys, sessions, priced, ...row }) => ({
      keys: keys === null ? undefined : (JSON.parse(keys) as Keys),
      row: { ...spendOf(row), sessions, unpriced: sessions - priced, estimated: Boolean(row.estimated) },
    }),
  );
}

function ofConversations(host: Host, since: number, project: string | undefined): Entry[] {
  const conversations = listConversations(host, { since, project, withoutRisk: true });
  const priced = new Set(conversations.flatMap(({ id, spend }) => (spend.costUsd === undefined ? [] : id)));
  const imported = readImportedSpend(host).filter(
    (entry) => entry.at >= since && entry.project === (project ?? entry.project) && !priced.has(entry.session),
  );
  return [
    ...imported.map((entry) => ({ ...entry, estimated: true })),
    ...conversations.map(({ id, lastAt, model = UNKNOWN, spend, project, harness }) => ({
      ...{ session: id, at: lastAt, project, harness, model, spend },
      estimated: false,
    })),
  ];
}

function total(list: Entry[], runs: CostRow | undefined): CostRow {
  const sessions = new Set(list.map(({ session }) => session));
  const priced = new Set(list.filter(({ spend }) => spend.costUsd !== undefined).map(({ session }) => session));
  return {
    ...[runs ?? {}, ...list.map(({ spend }) => spend)].reduce(addSpend, {}),
    sessions: sessions.size + (runs?.sessions ?? 0),
    unpriced: sessions.size - priced.size + (runs?.unpriced ?? 0),
    estimated: Boolean(runs?.estimated) || list.some(({ estimated }) => estimated),
  };
}

/** Spend of runs and of interactive conversations, in rows ordered by the keys. Days are local. */
export function costReport(
  host: Host,
  { by: asked, since = 0, project }: { by: readonly CostKey[]; since?: number; project?: string },
) {
  const by = [...new Set(asked)];
  const runs = new Map(ofRuns(host, by, since, project).map(({ keys, row }) => [keys && JSON.stringify(keys), row]));
  const conversations = ofConversations(host, since, project);
  const groups = new Map([...runs.keys()].flatMap((name) => (name ? [[name, [] as Entry[]]] : [])));
  for (const entry of conversations) {
    const name = JSON.stringify(
      Object.fromEntries(by.map((key) => [key, key === 'day' ? localDay(entry.at) : entry[key]])),
    );
    if (!groups.get(name)?.push(entry)) groups.set(name, [entry]);
  }
  const rows = [...groups.keys()]
    .sort()
    .map((name): CostRow => ({ ...JSON.parse(name), ...total(groups.get(name) ?? [], runs.get(name)) }));
  return { rows, total: total(conversations, runs.get(undefined)) };
}
