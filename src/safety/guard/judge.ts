import { upFrom } from '../../base/paths.ts';
import { smallText, statOf } from '../disk.ts';
import {
  type Analysis,
  analyzeShell,
  type Command,
  type FileEffect,
  fileEffects,
  type ShellOptions,
} from '../shell/index.ts';
import { pathsOf, pathsOfEffect } from '../shell/touched-files.ts';
import { hasRules, matchRules } from './rule-checks.ts';
import { SQL_CLIENTS } from './rules/databases.ts';
import { HARMLESS_GIT } from './rules/git.ts';
import type { Finding, Scene, Surroundings } from './types.ts';
import { WorkTrees } from './work-trees.ts';

const MAX_FILES = 2000;
/** In a longer line, copies are not followed: each would cost a look at all that comes after it. */
const MAX_FOLLOWED = 50;

/** The analysis that the guards use: it follows scripts, and looks for every guarded program behind unknown wrappers. */
export function analyzeForGuards(
  line: string,
  host: Surroundings['host'],
  dialect?: ShellOptions['dialect'],
): Analysis {
  const analysis = analyzeShell(line, host, { dialect, readFile: smallText, isProgram: hasRules });
  const files = analysis.commands.reduce((sum, command) => sum + fileEffects(command).length, 0);
  const limit = analysis.limit ?? (files > MAX_FILES ? 'it names more than 2,000 files' : undefined);
  return limit ? { ...analysis, commands: [], limit } : analysis;
}

export function sceneOf({ commands }: Analysis, surroundings: Surroundings): Scene {
  return {
    ...surroundings,
    commands,
    trees: new WorkTrees(surroundings.host, surroundings.trusted ? surroundings.project : undefined),
    made: new Set(),
    moved: new Map(),
    kept: new Map(),
  };
}

/** What a command line would destroy. Git and the disk are consulted only for commands that could destroy something. */
export async function judgeShell(analysis: Analysis, surroundings: Surroundings): Promise<Finding[]> {
  const { commands, limit } = analysis;
  const scene = sceneOf(analysis, surroundings);
  const findings: Finding[] = limit ? [{ rule: 'shell.too-large', detail: limit }] : [];
  // A fault on one command must not let the others through.
  const faults: unknown[] = [];
  const judge = (command: Command) =>
    judgeCommand(command, scene, 0).catch((fault): Finding[] => {
      faults.push(fault);
      return [];
    });
  for (const command of commands) {
    // Which branches of a script file run is beyond this analysis, and the careful ones hide behind a question.
    if (command.script !== undefined && command.conditional) continue;
    const { cwd, cwdIfCdFails, remote } = command;
    const staysBehind =
      cwd && cwdIfCdFails && !remote && !statOf(cwd) && ![...upFrom(cwd)].some((folder) => scene.made.has(folder));
    const found = await judge(command);
    if (staysBehind && found.length === 0 && /^(?:rm|find)$/.test(command.name))
      found.push(...(await judge({ ...command, cwd: cwdIfCdFails })));
    for (const finding of found) {
      if (!(await scene.isExcused?.(finding, command, scene))) findings.push({ ...finding, command });
    }
    if (findings.length >= 20) break;
  }
  if (findings.length === 0 && faults.length > 0) throw faults[0];
  return findings;
}

async function judgeCommand(command: Command, scene: Scene, depth: number): Promise<Finding[]> {
  const matched = matchRules(command);
  const isHarmless = matched && (await import('./throwaways.ts')).isThrowaway(matched, command, scene);
  const findings = [isHarmless ? undefined : matched];
  const extra = scene.host.env.GATEGUARD_BASH_EXTRA_DESTRUCTIVE;
  if (
    extra &&
    (await import('./find-expression.ts')).lenientRegExp(extra, 'i')?.test([command.name, ...command.args].join(' '))
  )
    findings.push({ rule: 'shell.extra' });
  if (command.name === 'git' && depth < 3 && !HARMLESS_GIT.test(command.args[0] ?? '')) {
    const git = await (await import('./git-checks.ts')).checkGit(command, scene);
    findings.push(...git.findings);
    for (const aliased of git.aliased) findings.push(...(await judgeCommand(aliased, scene, depth + 1)));
  }
  if (replacesCrontab(command, scene)) findings.push({ rule: 'system.settings' });
  if (SQL_CLIENTS.has(command.name) && !command.args.some((arg) => /^--dry[-_]run$/.test(arg))) {
    findings.push((await import('./sql.ts')).checkSql(command, scene));
  }
  if (command.remote === undefined && mayUnpack(command)) {
    findings.push(await (await import('./unpacking.ts')).checkUnpacking(command, scene));
  }
  if (/^(?:npm|pnpm)$/.test(command.name) && command.args.includes('pkg') && command.remote === undefined) {
    findings.push(await (await import('./manifests.ts')).checkManifest(command, scene));
  }
  for (const effect of fileEffects(command)) {
    const { action } = effect;
    if (action === 'read') continue;
    if (action !== 'create' && action !== 'append') {
      const [{ checkHookFile }, { checkFileEffect }] = await Promise.all([
        import('./git-hooks.ts'),
        import('./file-checks.ts'),
      ]);
      findings.push(
        checkHookFile(effect, command, scene) ??
          (action === 'edit' ? undefined : await checkFileEffect(effect, command, scene)),
      );
    }
    if (command.remote === undefined) noteMade(effect, command, scene);
  }
  if (
    mayKeepContent(command) &&
    scene.commands.length <= MAX_FOLLOWED &&
    scene.commands.slice(scene.commands.indexOf(command) + 1).some(mayTakeContent)
  )
    (await import('./backups.ts')).noteBackups(command, scene);
  return findings.filter((finding) => finding !== undefined);
}

const mayKeepContent = ({ name, args }: Command) =>
  name === 'git' ? ['mv', 'stash', 'diff'].includes(args[0] ?? '') : ['cp', 'mv', 'cat'].includes(name);
const mayTakeContent = ({ name, args }: Command) =>
  /^(?:rm|mv)$/.test(name) || (name === 'git' && args.some((arg) => /^(?:checkout|restore|reset|rm|clean)$/.test(arg)));

/** A quick first look, so that most commands do not load the reader of archives and generators. */
const mayUnpack = ({ name, args }: Command) =>
  /^(?:(?:g|bsd)?tar|unzip|prisma|shadcn.*)$/.test(name) ||
  (!/^(?:git|rm|cp|mv|ln)$/.test(name) && args.some((arg) => /^(?:-f|--force|--overwrite.*)$/.test(arg)));

/** `crontab -` replaces every job, unless the line has listed them first. */
const replacesCrontab = ({ name, args, mounts }: Command, { commands }: Scene) =>
  name === 'crontab' &&
  args.at(-1) === '-' &&
  !mounts &&
  !commands.some((other) => other.name === name && other.args.includes('-l'));

function noteMade(effect: FileEffect, command: Command, { made, moved, host }: Scene): void {
  if (!/^(?:create|write|append)$/.test(effect.action)) return;
  const sources =
    command.name === 'mv' ? effect.sources?.flatMap((word) => pathsOf(word, command.cwd, host)) : undefined;
  for (const [i, file] of pathsOfEffect(effect, command, host).entries()) {
    if (sources?.[i]) moved.set(sources[i], file);
    else
      for (const missing of [...upFrom(file)]
        .filter((folder) => !statOf(folder, false))
        .slice(0, command.name === 'mkdir' ? undefined : 1))
        made.add(missing);
  }
}
