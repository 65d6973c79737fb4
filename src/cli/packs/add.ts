import type { Scope } from '../../base/config/config.ts';
import { UsageError, unlessItFails } from '../../base/errors.ts';
import { itemId } from '../../catalog/item.ts';
import { isPicked } from '../../catalog/outside/join.ts';
import { findSite, isInstalled } from '../../install/site.ts';
import { baseOf, type Pack } from '../../packs/open.ts';
import { resolvePick, runs } from '../../packs/picks.ts';
import { parseSource, recordedSource } from '../../packs/source.ts';
import { recordedPacks, unknownPicks } from '../../packs/sources.ts';
import { carryOut } from '../install/carry-out.ts';
import { paragraphs } from '../install/describe.ts';
import type { Terminal } from '../terminal.ts';
import { openPlugins, pluginNamed } from './add-plugins.ts';
import { describeItems, describePack, packData } from './describe.ts';
import { packsJob } from './job.ts';
import { catalogMixUp } from './listed.ts';
import { nameFor } from './name.ts';
import { hasContent, openToAdd } from './open-to-add.ts';

interface AddFlags {
  skills?: string[];
  with?: string[];
  all?: boolean;
  name?: string;
  scope?: Scope;
  target?: string[];
  profile?: string;
}

export async function addPack(terminal: Terminal, typed: string, flags: AddFlags): Promise<void> {
  const site = findSite(terminal.host, flags.scope ?? 'project');
  const recorded = recordedPacks(site);
  const listed = Object.hasOwn(recorded, typed) ? recorded[typed] : undefined;
  const source = listed?.source ?? recordedSource(terminal.host, typed, baseOf(site));
  const isSource = unlessItFails(() => parseSource(site.host, source, baseOf(site)));
  const mixUp = !isSource && catalogMixUp(site, typed, '--with');
  if (mixUp) throw mixUp;
  const name = flags.name ?? (listed ? typed : nameFor(site, source));
  const pack = await openToAdd(terminal, site, name, source);

  const named = [
    ...(flags.skills ?? []).map((skill) => (skill.includes(':') ? skill : `skill:${skill}`)),
    ...(flags.with ?? []),
  ];
  const isGuided = named.length === 0 && !flags.all && terminal.interactive && !terminal.yes && !terminal.dryRun;
  const chosen = isGuided ? await (await import('./choose.ts')).choose(pack) : named;
  if (!chosen) return terminal.print('Nothing was changed.');
  const own = chosen.filter((pick) => !pluginNamed(pack, pick));
  const picks = own.flatMap((pick) => resolvePick(pack, pick));
  const [only, second] = pack.items;
  if (named.length === 0 && !isGuided && only?.kind === 'skill' && !second) picks.push(itemId(only));
  const wanted = chosen.flatMap((pick) => pluginNamed(pack, pick) ?? []);
  const plugins = await openPlugins(terminal, site, pack, wanted, flags.all ?? false);
  const report = { ...pack.report, skipped: [...plugins.skipped, ...pack.report.skipped] };
  const picked = withPicks({ ...pack, report }, picks, flags.all);
  // A marketplace that only points elsewhere has nothing to pin.
  const packs = [...(hasContent(pack) ? [picked] : []), ...plugins.packs];
  if (packs.length === 0 && !terminal.dryRun) {
    terminal.print(describePack(picked));
    throw new UsageError(`${source} only lists plugins that are hosted elsewhere, and none was added.`, {
      hint: 'Name those that you want, as in --with plugin:<name>, or add --all.',
    });
  }

  const showsItems = terminal.dryRun && named.length === 0 && !flags.all;
  const job = packsJob(terminal, site, {
    changed: new Map(packs.map((one) => [one.name, one])),
    options: { targets: flags.target, profile: flags.profile, detect: !isInstalled(site) },
    heading: paragraphs(showsItems && describeItems(picked), ...[picked, ...plugins.packs].map(describePack)),
    data: { pack: packData(picked), plugins: plugins.packs.map(packData) },
  });
  await carryOut(terminal, job);
  if (own.some((pick) => resolvePick(pack, pick).every((id) => pack.report.held[id]))) terminal.fail();
}

function withPicks(pack: Pack, picks: string[], wantsAll: boolean | undefined): Pack {
  const all = wantsAll || pack.config.all;
  const gone = unknownPicks(pack);
  const covered = new Set(pack.items.filter(isPicked({ source: '', all })).map(itemId));
  const items = [...new Set([...(pack.config.items ?? []), ...picks.filter((id) => !pack.report.held[id])])]
    .filter((id) => !gone.includes(id) && !covered.has(id))
    .sort((a, b) => Number(runs(a)) - Number(runs(b)) || (a < b ? -1 : 1));
  return { ...pack, config: { ...pack.config, all, items: items.length > 0 ? items : undefined } };
}
