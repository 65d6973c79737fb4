import * as z from 'zod/mini';
import type { Scope } from '../base/config/config.ts';
import { errorMessage } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { parseJson } from '../base/json.ts';
import { validate } from '../base/schema.ts';
import { loadCatalog } from '../catalog/catalog.ts';
import { findSuccessor, PACK_ADVICE } from '../catalog/ecc-names.ts';
import { DEFAULT_PROFILE } from '../catalog/select.ts';
import { choiceId, HOOKS, resolveSelector } from '../catalog/selectors.ts';
import { findTargets } from '../harness/targets.ts';
import type { Request } from '../install/choice.ts';
import { findSite, isInstalled } from '../install/site.ts';
import type { Skipped } from '../learn/exchange.ts';
import { recordedChoice } from '../setup/plan.ts';
import { setUpBefore } from './done.ts';
import { type Habit, readHabits } from './habits.ts';
import type { Registered } from './hooks.ts';
import { ledgers, rootsOf, selectionFiles } from './places.ts';
import type { Move } from './step.ts';

const PROFILE = 'profile:';

const names = z.nullish(z.array(z.string()));
const name = z.nullish(z.string());
const selectionSchema = z.object({ target: name, profile: name, modules: names, include: names, exclude: names });
const ledgerSchema = z.object({
  target: z.object({ target: z.string() }),
  request: z.object({
    profile: name,
    modules: names,
    includeComponents: names,
    excludeComponents: names,
    legacyLanguages: names,
  }),
});

type Chosen = z.infer<typeof selectionSchema> & { origin: string };

export interface Selection {
  scope: Scope;
  request: Required<Pick<Request, 'targets' | 'with' | 'without'>> & Pick<Request, 'profile'>;
}

/** What the user chose in ECC, as one request to `tack setup` for each scope. */
export function readSelections(move: Move, registered: Registered[]) {
  const habits = new Map<string, Habit>();
  const skipped: Skipped[] = [];
  const attempt = <T>(origin: string, read: () => T): T[] => {
    try {
      return [read()];
    } catch (error) {
      skipped.push({ origin, reason: errorMessage(error).replace(origin, 'This file') });
      return [];
    }
  };
  const selections = rootsOf(move).flatMap(([scope]): Selection[] => {
    const here = <T extends { scope: Scope }>(found: T[]) => found.filter((one) => one.scope === scope);
    const chosen: Chosen[] = [
      ...here(ledgers(move)).flatMap(({ file }) => attempt(file, () => fromLedger(file))),
      ...here(selectionFiles(move)).flatMap(({ file }) =>
        attempt(file, () => ({ ...validate(selectionSchema, jsonIn(file), file), origin: file })),
      ),
      // Wherever ECC's hooks run, ours must be there to take over.
      ...here(registered).map(({ file, target }) => ({ target, include: [HOOKS], origin: file })),
    ];
    if (chosen.length === 0) return [];
    const catalog = loadCatalog(move.host);
    const known = (origin: string, selector: string) =>
      attempt(origin, () => {
        if (resolveSelector(catalog, selector).length > 0) return [selector];
        if (findSuccessor(selector)?.to === 'pack')
          throw new Error(`${selector} is not in the catalog. ${PACK_ADVICE}`);
        return [];
      }).flat();
    const all = (pick: (one: Chosen) => string[]) => [
      ...new Set(chosen.flatMap((one) => pick(one).flatMap((selector) => known(one.origin, selector)))),
    ];
    const site = findSite(move.host, scope);
    const recorded = recordedChoice(site);
    const before = isInstalled(site) ? setUpBefore(move, scope) : [];
    // What the user has chosen in tackroom since comes first.
    const isOpen = (name: string) => ![recorded.with, recorded.without, before].some((list) => list?.includes(name));
    const targets = chosen
      .flatMap(({ target, origin }) => attempt(origin, () => findTargets([target ?? 'claude'])).flat())
      .map((layout) => layout.name);
    const used = targets.includes('claude') ? readHabits(move, catalog) : [];
    for (const habit of used) habits.set(habit.typed, habit);

    const idsOf = (selector: string) => resolveSelector(catalog, selector).map(choiceId);
    // ECC has a profile for each harness, and we one for all. One that goes by the project's stacks has to lead.
    const reach = (selector: string) =>
      idsOf(selector).length + (catalog.profiles[selector.slice(PROFILE.length)]?.stackSkillChars ? 100 : 0);
    const profiles = all(({ profile }) => (profile ? [PROFILE + profile] : [])).sort((a, b) => reach(b) - reach(a));
    const profile = recorded.profile ?? profiles[0]?.slice(PROFILE.length);
    const excluded = all(({ exclude }) => exclude ?? []);
    const wanted = [...profiles, ...all(({ modules, include }) => [...(modules ?? []), ...(include ?? [])])];
    const covered = new Set(idsOf(PROFILE + (profile ?? DEFAULT_PROFILE)));
    const addsSomething = (selector: string) => {
      const size = covered.size;
      for (const id of idsOf(selector)) covered.add(id);
      return covered.size > size;
    };
    const request = {
      targets: [...new Set(targets)].filter((target) => !before.includes(target)),
      profile,
      with: [...wanted, ...used.flatMap(({ item }) => item ?? [])].filter(addsSomething).filter(isOpen),
      without: excluded.filter((selector) => isOpen(selector) && !wanted.includes(selector)),
    };
    return [{ scope, request }];
  });
  return { selections, skipped, habits: [...habits.values()] };
}

const jsonIn = (file: string) => parseJson(readText(file) ?? '', file);

function fromLedger(file: string): Chosen {
  const { target, request } = validate(ledgerSchema, jsonIn(file), file);
  const languages = (request.legacyLanguages ?? []).map((language) => `lang:${language}`);
  const include = [...(request.includeComponents ?? []), ...languages];
  return { ...request, origin: file, target: target.target, include, exclude: request.excludeComponents };
}
