import { TackError } from '../base/errors.ts';
import { DAY_MS } from '../base/time.ts';
import { closest } from '../base/words.ts';
import { confidenceOf, HIGHEST, type Instinct, LOWEST } from './instinct.ts';
import { inEffect, type Shelf, type Shelves } from './shelf.ts';

/** By its id or the start of it, among those that hold here or, with `scope`, on one shelf. */
export function findInstinct(shelves: Shelves, typed: string, scope?: Instinct['scope']): Instinct {
  const all = scope ? (scope === 'global' ? shelves.global : shelves.own).all : inEffect(shelves);
  const name = typed.trim().toLowerCase();
  const exact = all.filter(({ id }) => id === name);
  const [found, ...others] = exact.length > 0 ? exact : all.filter(({ id }) => name && id.startsWith(name));
  if (found && others.length === 0) return found;
  const likely = found
    ? [found, ...others].map(({ id }) => id).slice(0, 5)
    : closest(
        name,
        all.map(({ id }) => id),
      );
  const problem = shelves.own.problems.get(name) ?? shelves.global.problems.get(name);
  throw new TackError(problem ?? `${found ? 'More than one' : 'No'} instinct here has an id that begins "${typed}".`, {
    hint: likely.length > 0 ? `Did you mean ${likely.join(', ')}?` : 'See `tack instincts --all`.',
  });
}

export function accept(instinct: Instinct, now: number): void {
  Object.assign(instinct, { status: 'accepted', confidence: HIGHEST, lastSeen: now });
  if (instinct.cue?.kind === 'fix') instinct.cue.disproved = undefined;
}

/** The file stays, which is what keeps the same lesson from being learnt again. */
export function reject(instinct: Instinct): void {
  instinct.status = 'rejected';
}

export function promote({ global }: Shelves, instinct: Instinct): Instinct {
  if (instinct.scope === 'global') throw new TackError(`${instinct.id} is global already.`);
  if (instinct.status === 'pending' || instinct.status === 'rejected') {
    throw new TackError(`${instinct.id} is ${instinct.status}.`, {
      hint: `Run \`tack instincts accept ${instinct.id}\` first.`,
    });
  }
  const present = global.instincts.get(instinct.id);
  if (present && present.action !== instinct.action) {
    throw new TackError(`Another global instinct has the id ${instinct.id}.`, {
      hint: `Edit or remove ${global.fileOf(instinct.id)}.`,
    });
  }
  return global.add(structuredClone(instinct));
}

/** Those that have waited for review, or lain at the lowest confidence without new evidence, for this many days. */
export function stale(shelf: Shelf, now: number, days: number): Instinct[] {
  return shelf.all.filter(
    (instinct) =>
      now - instinct.lastSeen >= days * DAY_MS &&
      (instinct.status === 'pending' || (instinct.status === 'active' && confidenceOf(instinct, now) <= LOWEST)),
  );
}
