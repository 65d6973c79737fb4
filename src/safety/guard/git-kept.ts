// Whether what a stash or a branch holds lives on elsewhere, so that removing it loses nothing.
import path from 'node:path';
import { smallText } from '../disk.ts';
import type { Scene } from './types.ts';

const MAX_COMMITS = '--max-count=2000';
const MAX_SQUASHES = '--max-count=300';
const RAW = ['--raw', '-z', '--no-renames', '--no-abbrev'];
const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-color', '-U1'];
const NAMES = ['--name-only', '-z', '--no-renames'];

const items = (answer: string | undefined, separator = '\0') => answer?.split(separator).filter(Boolean);

/** Every file in the stash is in the working tree as it was stashed, or was merged from it by hand. */
export async function isStashApplied(root: string, stash: string, { trees }: Scene): Promise<boolean> {
  const [stashed, differing, untracked, staged, changedAfterStaging] = await Promise.all([
    trees.ask(root, ['diff', ...NAMES, `${stash}^`, stash, '--']).then(items),
    trees.ask(root, ['diff', ...NAMES, stash, '--']).then(items),
    trees.ask(root, ['ls-tree', '-rz', `${stash}^3`]).then(items),
    trees.ask(root, ['diff', ...NAMES, `${stash}^`, `${stash}^2`, '--']).then(items),
    trees.ask(root, ['diff', ...NAMES, `${stash}^2`, stash, '--']).then(items),
  ]);
  if (!stashed || !differing || !staged || !changedAfterStaging) return false;
  // What was staged and then changed again is only in the stash's index, which a plain `apply` does not bring back.
  for (const file of staged.filter((one) => changedAfterStaging.includes(one))) {
    const diff = (...range: string[]) =>
      trees.ask(root, ['--literal-pathspecs', 'diff', ...PLAIN, ...range, '--', file]);
    if ((await diff('--cached', `${stash}^2`)) === '') continue;
    const lines = items(smallText(path.join(root, file)), '\n') ?? [];
    const added = (await diff(`${stash}^`, `${stash}^2`))
      ?.split(/^@@.*\n/m)
      .slice(1)
      .join('')
      .match(/(?<=^\+).+/gm);
    if (!added?.every((line) => lines.includes(line) || lines.includes(`${line}\r`))) return false;
  }
  const merged = stashed.filter((file) => differing.includes(file));
  if (merged.length > 0) {
    // A pop that met conflicts keeps the stash. The index remembers which content they were resolved against.
    const [resolved, held] = await Promise.all([
      trees.ask(root, ['ls-files', '-z', '--resolve-undo']).then(items),
      trees.ask(root, ['--literal-pathspecs', 'ls-tree', '-z', stash, '--', ...merged]).then(items),
    ]);
    const wasResolved = (entry: string) => resolved?.includes(entry.replace(/ blob (\w+)/, ' $1 3'));
    if (held?.length !== merged.length) return false;
    for (const entry of held.filter((one) => !wasResolved(one))) {
      const file = entry.slice(entry.indexOf('\t') + 1);
      const patch = await trees.ask(root, ['--literal-pathspecs', 'diff', ...PLAIN, `${stash}^`, stash, '--', file]);
      if (!holdsPatch(smallText(path.join(root, file)), patch)) return false;
    }
  }
  if (!untracked?.length) return true;
  const names = untracked.map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const blobs = items(await trees.ask(root, ['hash-object', '--no-filters', '--', ...names]), '\n');
  return untracked.every((entry, i) => blobs?.[i] !== undefined && entry.includes(` ${blobs[i]}\t`));
}

/** Whether each hunk's result, with a line of context on either side, is in the text. */
function holdsPatch(text: string | undefined, patch: string | undefined): boolean {
  const hunks = patch?.split(/^@@.*\n/m).slice(1) ?? [];
  const resultOf = (hunk: string) => hunk.replace(/^[-\\].*\n/gm, '').replace(/^[+ ]/gm, '');
  const before = (hunk: string) => hunk.replace(/^[+\\].*\n/gm, '').replace(/^[- ]/gm, '');
  const isIn = (hunk: string) => text?.includes(resultOf(hunk)) && (/^\+/m.test(hunk) || !text.includes(before(hunk)));
  return hunks.length > 0 && !/^<{7} /m.test(text ?? '') && hunks.every(isIn);
}

/** Each changed file as `path id`, where the id is of its new content. */
const versionsIn = (raw: string | undefined) =>
  [...(raw ?? '').matchAll(/:\d+ \d+ \w+ (\w+) \w\0([^\0]*)/g)].map(([, id, file]) => `${file} ${id}`);

/** The branch was squashed onto another ref, or each of its commits was rebased or picked there. */
export async function isBranchCarriedOver(root: string, ref: string, others: string[], { trees }: Scene) {
  const log = async (...range: string[]) =>
    items(await trees.ask(root, ['log', '--format=%ct %at %ae %s', MAX_COMMITS, ...range, '--']), '\n');
  const [own, kept, changed] = await Promise.all([
    log(ref, '--not', ...others),
    log(...others, '--not', ref),
    trees.ask(root, ['diff', ...RAW, `HEAD...${ref}`, '--']).then(versionsIn),
  ]);
  // An amended commit has its original's author and subject too, so only a later copy counts.
  const isCopied = (commit: string) => {
    const [identity, committedAt] = [commit.slice(commit.indexOf(' ')), Number.parseInt(commit, 10)];
    return kept?.some((copy) => copy.endsWith(identity) && Number.parseInt(copy, 10) >= committedAt);
  };
  if (own && kept && own.every(isCopied)) return true;
  if (changed.length === 0) return false;
  const elsewhere = new Set(
    versionsIn(await trees.ask(root, ['log', '--format=', ...RAW, MAX_SQUASHES, ...others, '--not', ref, '--'])),
  );
  return changed.every((version) => elsewhere.has(version));
}
