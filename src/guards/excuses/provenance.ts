// Whose unsaved work a file holds, read from the conversation's checkpoints.
import { Disk } from '../../checkpoints/disk.ts';
import { type Limits, limitsOf, rescueBytes } from '../../checkpoints/limits.ts';
import type { Change, Step } from '../../checkpoints/model.ts';
import { saveFiles } from '../../checkpoints/objects.ts';
import { openSteps } from '../../checkpoints/record.ts';
import { Store, splitZ } from '../../checkpoints/store.ts';
import type { HookContext } from '../../hooks/hook.ts';
import { WorkTrees } from '../../safety/guard/work-trees.ts';

/** Each entry of `git ls-tree -z`, by its path. */
const blobsOf = (listing: string) =>
  new Map(splitZ(listing).map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(/\s/, 3)[2] ?? '']));

export class Provenance {
  /** The largest file that a checkpoint holds. */
  readonly maxBytes: number;
  /** How much of what git ignores it can take in before a command. */
  readonly rescueBytes: number;
  /** The conversation's earlier turns that changed something, oldest first. */
  readonly turns: Step[];
  readonly atStart: Map<string, string>;
  readonly committed: Map<string, string>;
  readonly #now: Map<string, string>;
  readonly #startedAt: number;
  /** Both sides of what was committed during the conversation, and when each file last was. */
  readonly #saved = new Set<string>();
  readonly #committedAt = new Map<string, number>();

  private constructor(
    limits: Limits,
    turns: Step[],
    startedAt: number,
    now: Map<string, string>,
    [start, head, log]: string[],
  ) {
    this.#now = now;
    this.maxBytes = limits.fileBytes;
    this.rescueBytes = rescueBytes(limits);
    this.turns = turns;
    this.#startedAt = startedAt;
    this.atStart = blobsOf(start ?? '');
    this.committed = blobsOf(head ?? '');
    for (const commit of log?.split('\x01') ?? []) {
      for (const [, before, after, name = ''] of commit.matchAll(/:\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)/g)) {
        this.#saved.add(`${before} ${name}`).add(`${after} ${name}`);
        this.#committedAt.set(name, Math.max(this.#committedAt.get(name) ?? 0, Number.parseInt(commit, 10) * 1000));
      }
    }
  }

  /** `names` are relative to `root`. There is none without a checkpoint of this turn. */
  static async of(names: string[], root: string, conversation: string, { host, config }: HookContext) {
    const limits = await limitsOf(config);
    const list = (tree: string) => ['--literal-pathspecs', 'ls-tree', '-z', tree, '--', ...names];
    const seen = await Store.use(host, root, limits, async (store) => {
      const open = openSteps(store, conversation, 'turn').at(-1);
      const turns = store.steps().filter((step) => step.conversation === conversation && step.kind === 'turn');
      if (!open) return undefined;
      const known = new Set(turns.flatMap(({ changes }) => changes.map(({ path }) => path)));
      const worked = names.filter((name) => known.has(name));
      const versions = await saveFiles(store, new Disk(root), worked, limits.fileBytes);
      const now = new Map([...versions].map(([name, { blob }]) => [name, blob]));
      return { open, turns, now, start: await store.git(list(open.start.tree)) };
    });
    if (!seen) return undefined;
    const { open, turns, now, start } = seen;
    const trees = new WorkTrees(host, undefined);
    const since = `--since=${new Date((turns[0] ?? open).startedAt - 1000).toISOString()}`;
    // The author's date, since a rebase renews the committer's.
    const raw = ['--format=%x01%at', '--raw', '-z', '--no-abbrev', '--no-renames'];
    const [head, log] = await Promise.all([
      trees.ask(root, list('HEAD')),
      trees.ask(root, ['--literal-pathspecs', 'log', 'HEAD', '--branches', since, ...raw, '--', ...names]),
    ]);
    return new Provenance(limits, turns, open.startedAt, now, [start, head ?? '', log ?? '']);
  }

  /** The earlier turns whose unsaved work was in the file as this turn began. `undefined` if someone else's was. */
  turnsIn(name: string): Step[] | undefined {
    return this.#trace(name, this.atStart.get(name), this.#startedAt, this.#committedAt.get(name) ?? 0);
  }

  /** The same for a file that has come back in this turn, as from a stash, just as an earlier turn had written it. */
  turnsBack(name: string): Step[] | undefined {
    const blob = this.#now.get(name);
    const holds = ({ path, before, after }: Change) => path === name && [before?.blob, after?.blob].includes(blob);
    const turn = blob && blob !== this.atStart.get(name) && this.turns.find(({ changes }) => changes.some(holds));
    return turn ? this.#trace(name, blob, turn.startedAt + 1, 0) : undefined;
  }

  /** The same for the turn that was under way at some moment. A later commit does not hold what was stashed then. */
  turnsAt(name: string, time: number): Step[] | undefined {
    if (time >= this.#startedAt) return this.#trace(name, this.atStart.get(name), this.#startedAt, 0);
    const turn = this.turns.findLast(({ startedAt }) => startedAt <= time);
    const change = turn?.changes.find(({ path }) => path === name);
    return turn && change ? this.#trace(name, change.before?.blob, turn.startedAt, 0) : [];
  }

  #trace(name: string, blob: string | undefined, at: number, committedAt: number): Step[] | undefined {
    const isSaved = blob === this.committed.get(name) || this.#saved.has(`${blob} ${name}`) || committedAt > at;
    if (blob === undefined || isSaved) return [];
    const changeIn = ({ changes }: Step) => changes.find(({ path }) => path === name);
    const turn = this.turns.findLast((step) => step.startedAt < at && changeIn(step));
    const change = turn && changeIn(turn);
    if (!turn || !change || change.by || turn.unconfirmed || change.after?.blob !== blob) return undefined;
    const earlier = this.#trace(name, change.before?.blob, turn.startedAt, committedAt);
    return earlier && [...earlier, turn];
  }
}
