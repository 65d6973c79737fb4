import { TackError } from '../../base/errors.ts';
import { HOOKS } from '../../catalog/selectors.ts';
import { readLockedPacks } from '../../install/lock-file.ts';
import type { Site } from '../../install/site.ts';
import { openPack, type Pack, resolvePack } from '../../packs/open.ts';
import { requireAllowed } from '../../packs/policy.ts';
import { recordedPacks } from '../../packs/sources.ts';
import type { Terminal } from '../terminal.ts';
import { capped } from './describe.ts';
import { openOptions } from './job.ts';
import { requireFreeName } from './name.ts';

export async function openToAdd(terminal: Terminal, site: Site, name: string, source: string): Promise<Pack> {
  requireFreeName(site, name, source);
  requireAllowed(site, source);
  const recorded = recordedPacks(site);
  const config = { ...(Object.hasOwn(recorded, name) && recorded[name]), source };
  const pin = readLockedPacks(site.lockFile)[name];
  // Picking more from a pack is not an update of it.
  const pack = await (pin?.source === source
    ? openPack(site, name, config, pin, openOptions(terminal))
    : resolvePack(site, name, config, openOptions(terminal)));
  if (hasContent(pack) || pack.report.elsewhere.length > 0) return pack;
  throw new TackError(
    [`${source} has no skills, agents, commands, rules, servers or hooks.`, ...capped(pack.report.skipped)].join('\n'),
    { hint: 'A pack holds folders with a SKILL.md, or is a plugin or marketplace.' },
  );
}

export const hasContent = ({ report, runnables }: Pack) =>
  Object.keys(report.details).length > 0 || runnables.hooks.length > 0 || report.held[HOOKS] !== undefined;
