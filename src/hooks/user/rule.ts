import path from 'node:path';
import picomatch from 'picomatch';
import { isInside, toPosix } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { FileChange, ToolCall, Verdict } from '../../harness/events.ts';
import { addedLines, changedPaths } from '../../harness/file-changes.ts';
import { realPath } from '../../safety/disk.ts';
import type { Command } from '../../safety/shell/index.ts';
import type { UserRule } from '../config.ts';
import type { HookContext } from '../hook.ts';
import { pathsOf } from '../log/describe.ts';
import { commandsOf, readGit } from '../shell-commands.ts';
import { filesOf } from './command-files.ts';
import { fileKinds } from './user-hooks.ts';

const PATTERN_LIMIT_MS = 500;
/** These are also words of other git commands and everyday names: a rule for `git push` does not mean `git stash push`. */
const GIT_VERB =
  /^(?:add|apply|branch|checkout|clean|clone|commit|config|fetch|init|merge|prune|pull|push|rebase|reset|restore|revert|rm|show|stash|switch|tag)$/;

/** A part of a call that a rule's conditions must all hold for: one command, or one file. */
interface Subject {
  command?: Command;
  paths: string[];
  content: string;
}

type Place = Pick<HookContext, 'host' | 'config'>;

export function matchesRule(rule: UserRule, call: ToolCall, context: Place): boolean {
  const commands = [rule.command ?? []].flat().map((pattern) => pattern.trim().split(/\s+/));
  const globs = [rule.path ?? []].flat();
  const isPath = pathTest(globs, context);
  const finds = (source: string, text: string) => hasMatch(new RegExp(source, rule.ignore_case ? 'im' : 'm'), text);
  const { path_pattern: pathPattern } = rule;
  return subjectsOf(call, rule, commands, context).some(
    ({ command, paths, content }) =>
      (commands.length === 0 || commands.some((words) => command && isCommand(words, command))) &&
      (globs.length === 0 || paths.some(isPath)) &&
      (pathPattern === undefined || paths.some((file) => finds(pathPattern, toPosix(file)))) &&
      (rule.content === undefined || finds(rule.content, content)),
  );
}

export function applyRule(rule: UserRule, call: ToolCall, context: HookContext): Verdict | undefined {
  if (!matchesRule(rule, call, context)) return undefined;
  if (rule.action !== 'warn')
    return { decision: rule.action, reason: `${rule.message} (tack.toml rule "${rule.name}")` };
  const key = `rule:${rule.name}`;
  const said = context.state.get(key, is.number) ?? 0;
  // The agent still has the first few in its context.
  return said < 3 && context.state.set(key, said + 1) ? { context: rule.message } : undefined;
}

function subjectsOf(call: ToolCall, rule: UserRule, patterns: string[][], { host }: Place): Subject[] {
  if (call.kind === 'edit') return call.changes.map(fileSubject);
  if (call.kind !== 'shell') return [{ paths: pathsOf(call) ?? [], content: JSON.stringify(call.input) }];
  if (!rule.command && !rule.path && !rule.path_pattern) return [{ paths: [], content: call.command }];
  const isProgram = (name: string) => patterns.some(([program]) => program === name);
  return commandsOf(call, host, { isProgram }).map((command) => {
    const paths = rule.path || rule.path_pattern ? filesOf(command, fileKinds(rule), { ...host, cwd: call.cwd }) : [];
    const content = [command.name, ...command.args].join(' ') + (command.stdin ? `\n${command.stdin}` : '');
    return { command, paths, content };
  });
}

const fileSubject = (change: FileChange): Subject => ({
  paths: changedPaths([change]),
  content: addedLines(change).join('\n'),
});

/** The program is the first word. The others must be among its arguments: options anywhere, the rest in order. */
function isCommand([program = '', ...words]: string[], command: Command): boolean {
  const { name, args } = command;
  if (!wordMatches(path.basename(program).toLowerCase(), name)) return false;
  const verb = words.find((word) => word[0] !== '-') ?? '';
  if (name === 'git' && GIT_VERB.test(verb) && verb !== readGit(command).verb) return false;
  let from = 0;
  return words.every((word) => {
    if (/^-[a-z]+$/i.test(word) && !args.includes(word)) {
      const letters = args.filter((arg) => /^-[a-z]+$/i.test(arg)).join('');
      return [...word.slice(1)].every((letter) => letters.includes(letter));
    }
    if (word.startsWith('-')) return args.some((arg) => wordMatches(word, arg) || arg.startsWith(`${word}=`));
    from = args.findIndex((arg, i) => i >= from && wordMatches(word, arg)) + 1;
    return from > 0;
  });
}

function wordMatches(word: string, text: string): boolean {
  return word === text || (word.includes('*') && picomatch.isMatch(text, word, { dot: true, bash: true }));
}

/** As in `.gitignore`: a pattern without a slash matches at any depth, and a folder's matches all that is in it. */
function pathTest(globs: string[], { config, host }: Place): (file: string) => boolean {
  const { root } = config.project;
  const tests = globs.map((given) => {
    const glob = given.replace(/^~(?=\/)/, () => toPosix(host.home)).replace(/^\.\/|\/$/g, '');
    const anchored = glob.includes('/') ? glob : `**/${glob}`;
    const isMatch = picomatch([anchored, `${anchored}/**`], { dot: true });
    return (file: string) =>
      isMatch(toPosix(!path.isAbsolute(glob) && isInside(root, file) ? path.relative(root, file) : file));
  });
  return (file) => [file, realPath(file)].some((spelling) => tests.some((test) => test(spelling)));
}

const hasMatch = (pattern: RegExp, text: string) =>
  withinTime(PATTERN_LIMIT_MS + Math.ceil(text.length / 2000), () => pattern.test(text));
