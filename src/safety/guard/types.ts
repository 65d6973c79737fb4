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

export interface Surroundings {
  host: Host;
  /** The top of the working tree, or the working folder without one. */
  project: string;
  trusted: boolean;
  settings: GuardSettings;
  authorship(file: string): Authorship;
  /** Which of these untracked files a program of the agent's made. It reads the log, so ask only before a refusal. */
  ownOutput?(files: string[]): Promise<string[]>;
  /** Which of these files hold nothing unsaved but the agent's work of this turn. Ask only before a refusal too. */
  turnWork?(files: string[]): Promise<string[]>;
}

/** The surroundings, and what the earlier commands of the same line will have changed by now. */
export interface Scene extends Surroundings {
  commands: readonly Command[];
  trees: WorkTrees;
  made: Set<string>;
  /** Old path to new. */
  moved: Map<string, string>;
}
