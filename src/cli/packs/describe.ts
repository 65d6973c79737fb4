import { count } from '../../base/words.ts';
import { builtInCatalog } from '../../catalog/catalog.ts';
import { type Item, itemId, KINDS, ofKind } from '../../catalog/item.ts';
import { isPicked } from '../../catalog/outside/join.ts';
import { nameKey } from '../../catalog/outside/names.ts';
import type { Comparison } from '../../packs/compare.ts';
import type { Pack } from '../../packs/open.ts';
import type { Finding } from '../../scan/finding.ts';
import { bold, dim, green, red, table, yellow } from '../style.ts';

const MAX_LINES = 20;
const MAX_NAMES = 12;
const NONE_PICKED = 'nothing; `tack consult` and `tack show` find its items at no cost';

export function capped(lines: string[]): string[] {
  if (lines.length <= MAX_LINES) return lines;
  return [...lines.slice(0, MAX_LINES), dim(`and ${lines.length - MAX_LINES} more; --json lists them`)];
}

const names = (ids: string[]) =>
  ids.slice(0, MAX_NAMES).join(', ') + (ids.length > MAX_NAMES ? ` and ${ids.length - MAX_NAMES} more` : '');

export function countKinds(items: Item[]): string[] {
  return KINDS.flatMap((kind) => {
    const { length } = ofKind(items, kind);
    return length > 0 ? count(length, kind === 'mcp' ? 'MCP server' : kind) : [];
  });
}

export const pinOf = ({ commit, version, hash }: Pack['pin']) => version ?? (commit ?? hash).slice(0, 12);

const findingLine = ({ severity, file, line, message, rule }: Finding) =>
  `${severity} ${rule} at ${file}:${line}: ${message}`;

export function packData(pack: Pack) {
  const { name, pin, items, report, runnables, config } = pack;
  return {
    name,
    ...pin,
    items: items.map(itemId),
    picked: [...items.filter(isPicked(config)).map(itemId), ...(config.items?.includes('hooks') ? ['hooks'] : [])],
    hooks: runnables.hooks.length,
    held: Object.entries(report.held).map(([id, findings]) => ({ id, findings })),
    findings: report.findings,
    skipped: report.skipped,
    elsewhere: report.elsewhere,
  };
}

/** No held item goes unnamed, however many there are. */
function heldLines({ report }: Pack, only?: Finding[]): string[] {
  const fresh = only && new Set(only.map(({ fingerprint }) => fingerprint));
  return Object.entries(report.held)
    .filter(([, findings]) => !fresh || findings.some(({ fingerprint }) => fresh.has(fingerprint)))
    .map(([id, [first]]) => `${red('held back:')} ${id}: ${findingLine(first as Finding)}`);
}

export function describePack(pack: Pack): string {
  const { name, pin, items, report, runnables, config } = pack;
  const picked = items.filter(isPicked(config));
  const builtIn = new Set(builtInCatalog().items.map(nameKey));
  const hooks = runnables.hooks.length > 0 ? [count(runnables.hooks.length, 'hook')] : [];
  const unpicked = [...ofKind(items, 'mcp').map(itemId), ...(hooks.length > 0 ? ['hooks'] : [])].filter(
    (id) => !config.items?.includes(id),
  );
  const elsewhere = report.elsewhere.map((plugin) => `plugin:${plugin.name}`);
  const lesser = report.findings.length - Object.values(report.held).flat().length;
  const rows = [
    ['Pack', `${name}, from ${pin.source} at ${pinOf(pin)}`],
    ['Holds', [...countKinds(items), ...hooks].join(', ')],
    ['Picked', names(packData(pack).picked) || (items.length > 0 ? NONE_PICKED : '')],
    ['Lists', elsewhere.length > 0 ? `${names(elsewhere)} (hosted elsewhere; --with or --all fetches them)` : ''],
    ['Replaces', names(picked.filter((item) => builtIn.has(nameKey(item))).map((item) => `our ${item.name}`))],
    ['Left off', unpicked.length > 0 ? `${names(unpicked)} (name them with --with; they need your consent)` : ''],
    ['Findings', lesser > 0 ? `${lesser} below high; \`tack pack list ${name}\` shows them` : ''],
  ];
  return [
    table(rows.flatMap(([label = '', text]) => (text ? [[bold(label), text]] : []))),
    ...heldLines(pack),
    ...capped(report.skipped.map((line) => `${yellow('skipped:')} ${line}`)),
  ].join('\n');
}

export function describeItems({ items, config, report }: Pack): string {
  const wanted = isPicked(config);
  return table([
    ...items.map((item) => [wanted(item) ? green('*') : ' ', itemId(item), dim(item.description.slice(0, 70))]),
    ...report.elsewhere.map(({ name, description }) => [' ', `plugin:${name}`, dim(description.slice(0, 70))]),
  ]);
}

export const describeFindings = (findings: Finding[], label = 'finding:') =>
  findings.map((finding) => `${yellow(label)} ${findingLine(finding)}`).join('\n');

export function describeUpdate(from: Pack['pin'] | undefined, pack: Pack, change: Comparison): string {
  const rows = (['added', 'changed', 'removed'] as const).flatMap((key) =>
    change[key].length > 0 ? [[key, names(change[key])]] : [],
  );
  return [
    `${bold(pack.name)} ${from ? `${pinOf(from)} -> ` : ''}${pinOf(pack.pin)}`,
    table(rows, '  '),
    describeFindings(change.newFindings, 'new finding:'),
    ...heldLines(pack, change.newFindings),
  ]
    .filter(Boolean)
    .join('\n');
}
