import type { Host } from '../../base/host.ts';
import type { Command } from '../shell/index.ts';
import type { WorkTrees } from './work-trees.ts';

export interface Rule {
  /** The family, a dot and a name. */
  id: string;
  /** Finishes the sentence "This would ...". */
  harm: string;
  safer: string;
  /** See `match.ts`. Absent where code decides, from the state of the disk or of git. */
  match?: Pattern[];
  /** Words or flags that make any match harmless, written like a pattern's. */
  unless?: string;
  /** Examples, checked by the tests in a project with unsaved work. */
  stops: string[];
  passes: string[];
}

/** With a regular expression, that must also match the command's arguments, input or inline code. */
export type Pattern = string | [words: string, text: RegExp];

export interface Finding {
  rule: string;
  /** What exactly would be lost, where that is known. */
  detail?: string;
  /** The files or folders at risk on this machine. */
  paths?: string[];
  /** The branches, stash or tables that would go. Missing where they are not all known. */
  names?: string[];
  /** The commits that no ref would hold, and the working tree that they are in. */
  commits?: { root: string; ids: string[] };
  command?: Command;
}

export interface GuardSettings {
  /** Rule ids and families. */
  off: string[];
  disposable: string[];
  precious: string[];
  readable: string[];
  protectedBranches: string[];
}

/** What the agent is known to have done to a file in this conversation. */
export type Authorship = 'made' | 'edited' | undefined;

/** How a command takes content away: by deleting or replacing named files, by reverting them, or all over the tree. */
export type Taking = 'delete' | 'revert' | 'sweep';

export interface Surroundings {
  host: Host;
  /** The top of the working tree, or the working folder without one. */
  project: string;
  trusted: boolean;
  settings: GuardSettings;
  authorship(file: string): Authorship;
  /** Which of these untracked files a program of the agent's made. It reads the log, so ask only before a refusal. */
  ownOutput?(files: string[]): Promise<string[]>;
  /** Which of these unsaved files may go after a checkpoint, by whose work they hold. Ask only before a refusal too. */
  expendable?(files: string[], how: Taking): Promise<string[]>;
  /** Asks for a checkpoint of files that pass by their folder's name alone. */
  mayBeMissed?(files: string[]): void;
  /** Whether the conversation shows that this is the agent's own to remove, or what the user has ordered. */
  isExcused?(finding: Finding, command: Command, scene: Scene): Promise<boolean>;
}

/** The surroundings, and what the earlier commands of the same line will have changed by now. */
export interface Scene extends Surroundings {
  commands: readonly Command[];
  trees: WorkTrees;
  made: Set<string>;
  /** Old path to new. */
  moved: Map<string, string>;
  /** Files and folders whose content it will have copied, moved or stashed, and whether to where git cannot touch it. */
  kept: Map<string, 'in tree' | 'away'>;
}
