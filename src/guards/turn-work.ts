import path from 'node:path';
import { tryGit } from '../base/git.ts';
import { isInside, toPosix } from '../base/paths.ts';
import { limitsOf } from '../checkpoints/limits.ts';
import { openSteps } from '../checkpoints/record.ts';
import { requestCheckpoint } from '../checkpoints/request.ts';
import { Store, splitZ } from '../checkpoints/store.ts';
import { readTurn } from '../checkpoints/turn-state.ts';
import type { HookEvent } from '../harness/events.ts';
import type { HookContext } from '../hooks/hook.ts';
import { statOf } from '../safety/disk.ts';
import { inertGit } from '../safety/guard/inert-git.ts';
import type { Surroundings } from '../safety/guard/types.ts';
import { changedByPackageManager, ownOutput } from './own-output.ts';

const DATABASE = /\.(?:db|sqlite3?|duckdb)$/i;

/**
 * The files whose unsaved content is all the agent's own work of this turn: an experiment that it may take back.
 * A checkpoint is asked for, so that the user can take that back in turn. Without checkpoints there are none.
 */
export async function turnWork(
  files: string[],
  authorship: Surroundings['authorship'],
  event: HookEvent,
  context: HookContext,
): Promise<string[]> {
  const { root, stage, at = 0 } = readTurn(context) ?? {};
  if (!root || stage !== 'open') return [];
  const inTree = files.filter((file) => isInside(root, file));
  const databases = inTree.filter(
    (file) => DATABASE.test(file) && (statOf(file)?.birthtimeMs ?? 0) >= at && !statOf(`${file}-wal`)?.size,
  );
  const manifests = changedByPackageManager(inTree, at, context);
  const edited = inTree.filter((file) => authorship(file) === 'edited' || manifests.includes(file));
  const own = [
    ...(databases.length > 0 ? ownOutput(databases, context) : []),
    ...(edited.length > 0 ? await savedAtStart(edited, root, event, context) : []),
  ];
  if (own.length > 0) requestCheckpoint(event, own);
  return own;
}

/** Those that had no uncommitted change when the turn began, or have been committed since. */
async function savedAtStart(files: string[], root: string, { conversation }: HookEvent, context: HookContext) {
  const { host, config } = context;
  const nameOf = (file: string) => toPosix(path.relative(root, file));
  const list = (tree: string) => ['--literal-pathspecs', 'ls-tree', '-z', tree, '--', ...files.map(nameOf)];
  const ask = async (args: string[]) => (await tryGit(host, args, { cwd: root, env: inertGit(host) })).stdout;
  const [turn, committed] = await Promise.all([
    Store.use(host, root, await limitsOf(config), async (store) => {
      const step = openSteps(store, conversation, 'turn').at(-1);
      return step && { at: step.startedAt, entries: splitZ(await store.git(list(step.start.tree))) };
    }),
    ask(list('HEAD')).then(splitZ),
  ]);
  if (!turn) return [];
  const saved = await Promise.all(
    files.map(async (file) => {
      const entry = committed.find((line) => line.endsWith(`\t${nameOf(file)}`));
      if (!entry || turn.entries.includes(entry)) return entry !== undefined;
      // The author's date, since a rebase renews the committer's.
      return Number(await ask(['--literal-pathspecs', 'log', '-1', '--format=%at', '--', file])) * 1000 > turn.at;
    }),
  );
  return files.filter((_, i) => saved[i]);
}
