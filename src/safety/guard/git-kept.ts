// Whether what a stash or a branch holds lives on elsewhere, so that removing it loses nothing.
import type { Scene } from './types.ts';

const MAX_COMMITS = '--max-count=2000';
const NAMES = ['--name-only', '-z', '--no-renames'];

const items = (answer: string | undefined, separator = '\0') => answer?.split(separator).filter(Boolean);

/** Every file in the stash is in the working tree just as it was stashed, as after `git stash apply`. */
export async function isStashApplied(root: string, stash: string, { trees }: Scene): Promise<boolean> {
  const [stashed, differing, untracked] = await Promise.all([
    trees.ask(root, ['diff', ...NAMES, `${stash}^`, stash, '--']).then(items),
    trees.ask(root, ['diff', ...NAMES, stash, '--']).then(items),
    trees.ask(root, ['ls-tree', '-rz', `${stash}^3`]).then(items),
  ]);
  if (!stashed || !differing || stashed.some((file) => differing.includes(file))) return false;
  if (!untracked?.length) return true;
  const names = untracked.map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const blobs = items(await trees.ask(root, ['hash-object', '--no-filters', '--', ...names]), '\n');
  return untracked.every((entry, i) => blobs?.[i] !== undefined && entry.includes(` ${blobs[i]}\t`));
}

/** The branch was squashed into what is checked out, or each of its commits was rebased or picked onto another ref. */
export async function isBranchCarriedOver(root: string, ref: string, others: string[], { trees }: Scene) {
  const log = async (...range: string[]) =>
    items(await trees.ask(root, ['log', '--format=%at %ae %s', MAX_COMMITS, ...range, '--']), '\n');
  const [own, kept, changed, differing] = await Promise.all([
    log(ref, '--not', ...others),
    log(...others, '--not', ref),
    trees.ask(root, ['diff', ...NAMES, `HEAD...${ref}`, '--']).then(items),
    trees.ask(root, ['diff', ...NAMES, 'HEAD', ref, '--']).then(items),
  ]);
  if (own && kept && own.every((commit) => kept.includes(commit))) return true;
  return Boolean(changed?.length && differing && !changed.some((file) => differing.includes(file)));
}
