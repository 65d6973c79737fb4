import fs from 'node:fs';
import path from 'node:path';
import { TackError } from '../base/errors.ts';
import { entryAt, listFolder, makePrivateFolder, readText, realTarget } from '../base/files.ts';
import { git } from '../base/git.ts';
import { pathKey } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { withLock } from '../base/lock.ts';
import { dataPath, isInside, joinPath } from '../base/paths.ts';
import { type Project, treeTop } from '../base/project.ts';
import { readStored, writeStored } from '../base/stored.ts';
import type { Limits } from './limits.ts';
import type { OpenStep, Snapshot, Step } from './model.ts';
import { isStep, isStoreState } from './shapes.ts';

const VERSION = 1;
const HEAD = 'ref: refs/heads/none\n';
const GIT_TIMEOUT_MS = 300_000;
const LOCK_TIMEOUT_MS = 330_000;
/** Coarse, so that a look at the history seldom has anything to write. */
const USED_AT_STEP_MS = 600_000;

export interface StoreState {
  root: string;
  nextId: number;
  open: OpenStep[];
  /** What the store's index holds. Missing while the index is being changed. */
  latest?: Snapshot;
  modes: Snapshot['modes'];
  /** Changes when the repository's index or ignore rules may have. */
  rulesStamp?: string;
  /** Files that the repository tracks although an ignore rule matches them. */
  forced: string[];
  /** The size on disk when last measured, plus all that was added since. */
  bytes: number;
  prunedAt: number;
  usedAt: number;
  /** As last used, so that pruning from another project keeps to this one's settings. */
  limits: Limits;
}

export const storesFolder = (host: Host) => dataPath(host, 'checkpoints');
export const storeFolder = (host: Host, root: string) => path.join(storesFolder(host), pathKey(root));
export const lockOf = (host: Host, folder: string) => dataPath(host, 'locks', `checkpoints-${path.basename(folder)}`);
export const readState = (folder: string) => readStored(path.join(folder, 'state.json'), VERSION, isStoreState);

/** The top of the working tree that is checkpointed. None for the home folder and those above it. */
export function treeRoot(host: Host, project: Project): string | undefined {
  const root = treeTop(project);
  return isInside(root, realTarget(host.home)) ? undefined : root;
}

/**
 * The checkpoints of one working tree: a git object store and index of our own, and the list of steps. Git runs here
 * without the repository's, the user's or the system's config, so no filter, hook or monitor is even known to it.
 */
export class Store {
  readonly host: Host;
  readonly root: string;
  readonly folder: string;
  readonly limits: Limits;
  readonly state: StoreState;
  #saved: string | undefined;
  #scratchNames = 0;

  private constructor(host: Host, root: string, limits: Limits) {
    this.host = host;
    this.root = root;
    this.limits = limits;
    this.folder = storeFolder(host, root);
    const now = host.now();
    const fresh = { root, open: [], modes: [], forced: [], bytes: 0, prunedAt: now, usedAt: now, limits };
    // Steps outlive a state that was damaged.
    const saved = readState(this.folder);
    this.#saved = JSON.stringify(saved);
    this.state = saved ?? { ...fresh, nextId: (this.steps().at(-1)?.id ?? 0) + 1 };
    if (readText(this.path('git/HEAD')) !== HEAD) this.#create();
    // Under our lock, these can only be left over from a killed process.
    if (fs.existsSync(this.path('git/index.lock'))) fs.unlinkSync(this.path('git/index.lock'));
    this.#emptyScratch();
  }

  /** Runs `work` as the store's only user, and saves the state afterwards. */
  static use<T>(host: Host, root: string, limits: Limits, work: (store: Store) => Promise<T>): Promise<T> {
    const locked = async () => {
      const store = new Store(host, root, limits);
      try {
        return await work(store);
      } finally {
        store.#emptyScratch();
        store.saveState();
      }
    };
    return withLock(lockOf(host, storeFolder(host, root)), locked, LOCK_TIMEOUT_MS);
  }

  path(...parts: string[]): string {
    return joinPath(this.folder, ...parts);
  }

  /** A free name for a file or a folder that lasts as long as the lock. */
  scratch(): string {
    makePrivateFolder(this.path('scratch'));
    // A killed process's git may still be writing to its own.
    return this.path('scratch', `${process.pid}-${this.#scratchNames++}`);
  }

  /** The host for running git on this store. */
  gitHost(index = this.path('git/index')): Host {
    const { PATH, Path, SystemRoot, DEVELOPER_DIR } = this.host.env;
    const ours = { GIT_DIR: this.path('git'), GIT_WORK_TREE: this.root, GIT_INDEX_FILE: index, HOME: this.folder };
    const env = { PATH: PATH ?? Path, SystemRoot, DEVELOPER_DIR, ...ours, GIT_CONFIG_NOSYSTEM: '1', GIT_FLUSH: '0' };
    return { ...this.host, cwd: this.root, env };
  }

  /** `input` is a list of paths or entries, for a command run with `-z`. */
  git(args: string[], options: { input?: readonly string[]; index?: string } = {}): Promise<string> {
    const input = options.input?.map((line) => `${line}\0`).join('');
    return git(this.gitHost(options.index), args, { input, timeoutMs: GIT_TIMEOUT_MS });
  }

  saveState(): void {
    const { state, limits } = this;
    const now = this.host.now();
    Object.assign(state, { limits, usedAt: now - state.usedAt < USED_AT_STEP_MS ? state.usedAt : now });
    const text = JSON.stringify(state);
    if (text !== this.#saved) writeStored(this.path('state.json'), VERSION, state);
    this.#saved = text;
  }

  /** Finished steps, oldest first. */
  steps(): Step[] {
    return this.stepIds().flatMap((id) => this.step(id) ?? []);
  }

  stepIds(): number[] {
    return listFolder(this.path('steps'))
      .filter(({ name }) => /^\d+\.json$/.test(name))
      .map(({ name }) => Number.parseInt(name, 10))
      .sort((a, b) => a - b);
  }

  step(id: number): Step | undefined {
    return readStored(this.path('steps', `${id}.json`), VERSION, isStep);
  }

  saveStep(step: Step): void {
    writeStored(this.path('steps', `${step.id}.json`), VERSION, step, { durable: step.kind === 'undo' });
  }

  removeStep(id: number): void {
    fs.rmSync(this.path('steps', `${id}.json`), { force: true });
  }

  /** Most of it is plain files, and `rmSync` takes as long to load as git takes to run. */
  #emptyScratch(): void {
    if (!entryAt(this.path('scratch'))?.isDirectory()) return;
    for (const entry of listFolder(this.path('scratch'))) {
      if (entry.isDirectory()) fs.rmSync(this.path('scratch', entry.name), { force: true, recursive: true });
      else fs.unlinkSync(this.path('scratch', entry.name));
    }
  }

  #create(): void {
    if (isInside(storesFolder(this.host), this.root))
      throw new TackError(`${this.root} is tackroom's own folder.`, { hint: 'Run this in a project.' });
    for (const folder of ['objects', 'refs', 'info']) makePrivateFolder(this.path('git', folder));
    const posix = this.host.platform !== 'win32';
    const core = `filemode = ${posix}\nsymlinks = true\nprotectNTFS = ${!posix}\nlongpaths = true\ncompression = 1`;
    fs.writeFileSync(this.path('git/config'), `[core]\nrepositoryformatversion = 0\n${core}\n`);
    // This file outranks every .gitattributes, so bytes go in and come out unchanged.
    fs.writeFileSync(this.path('git/info/attributes'), '* -text -eol -filter -ident -working-tree-encoding !diff\n');
    fs.writeFileSync(this.path('git/HEAD'), HEAD);
  }
}

/** The items of `git -z` output. */
export const splitZ = (output: string) => output.split('\0').slice(0, -1);
