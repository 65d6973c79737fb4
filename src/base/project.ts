import fs from 'node:fs';
import path from 'node:path';
import { realTarget } from './files.ts';
import { findRepository, mainWorktree, type Repository } from './git.ts';
import { pathKey } from './hash.ts';
import type { Host } from './host.ts';
import { relativePath, upFrom } from './paths.ts';

export const CONFIG_FILE = 'tack.toml';

export interface Project {
  root: string;
  /** The same folder in the main working tree. Worktrees share it, so trust and private state hang on it. */
  mainRoot: string;
  repository: Repository | undefined;
}

/** The top of the project's working tree, or its own folder where there is no repository. */
export const treeTop = ({ repository, root }: Project) => repository?.root ?? root;

/** The nearest folder with a `tack.toml`, else the top of the git working tree, else the working folder. */
export function findProject(host: Host): Project {
  const cwd = realTarget(host.cwd);
  const home = realTarget(host.home);
  const found = findRepository(cwd);
  // A dotfiles repository in the home folder does not make every folder under it one project.
  const repository = found?.root === home && cwd !== home ? undefined : found;
  let root = repository?.root ?? cwd;
  for (const folder of upFrom(cwd)) {
    if (folder === repository?.root || folder === home) break;
    if (fs.existsSync(path.join(folder, CONFIG_FILE))) {
      root = folder;
      break;
    }
  }
  const mainRoot = repository ? path.join(mainWorktree(repository), relativePath(repository.root, root)) : root;
  return { root, mainRoot, repository };
}

/** A file name for what is kept about a project on this machine. */
export function projectKey(project: Project): string {
  return pathKey(project.mainRoot);
}
