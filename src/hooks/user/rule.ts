import path from 'node:path';
import picomatch from 'picomatch';
import { isInside, resolvePath, toPosix } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { FileChange, ToolCall, Verdict } from '../../harness/events.ts';
import { addedLines, changedPaths } from '../../harness/file-changes.ts';
import { realPath } from '../../safety/disk.ts';
import { type Command, fileEffects } from '../../safety/shell/index.ts';
import type { UserRule } from '../config.ts';
import type { HookContext } from '../hook.ts';
import { pathsOf } from '../log/describe.ts';
import { commandsOf } from '../shell-commands.ts';
import { fileKinds } from './user-hooks.ts';

const PATTERN_LIMIT_MS = 500;

/** A part of a call that a rule's conditions must all hold for: one command, or one file. */
interface Subject {
  command?: Command;
  paths: string[];
  content: string;
}

export function applyRule(rule: UserRule, call: ToolCall, context: HookContext): Verdict | undefined {
  const commands = [rule.command ?? []].flat().map((pattern) => pattern.trim().split(/\s+/));
  const globs = [rule.path ?? []].flat();
  const finds = (source: string, text: string) => hasMatch(new RegExp(source, rule.ignore_case ? 'im' : 'm'), text);
  const { path_pattern: pathPattern } = rule;
  const matches = subjectsOf(call, rule, commands, context).some(
    ({ command, paths, content }) =>
      (commands.length === 0 || commands.some((words) => command && isCommand(words, command))) &&
      (globs.length === 0 || paths.some((file) => isPath(globs, file, context))) &&
      (pathPattern === undefined || paths.some((file) => finds(pathPattern, toPosix(file)))) &&
      (rule.content === undefined || finds(rule.content, content)),
  );
  if (!matches) return undefined;
  if (rule.action !== 'warn')
    return { decision: rule.action, reason: `${rule.message} (tack.toml rule "${rule.name}")` };
  const key = `rule:${rule.name}`;
  const said = context.state.get(key, is.number) ?? 0;
  // The agent still has the first few in its context.
  return said < 3 && context.state.set(key, said + 1) ? { context: rule.message } : undefined;
}

function subjectsOf(call: ToolCall, rule: UserRule, patterns: string[][], { host }: HookContext): Subject[] {
  if (call.kind === 'edit') return call.changes.map(fileSubject);
  if (call.kind !== 'shell') return [{ paths: pathsOf(call) ?? [], content: JSON.stringify(call.input) }];
  if (!rule.command && !rule.path && !rule.path_pattern) return [{ paths: [], content: call.command }];
  const isProgram = (name: string) => patterns.some(([program]) => program === name);
  return commandsOf(call, host, { isProgram }).map((command) => {
    const paths = namedFiles(command, rule).map((file) => resolvePath(host, command.cwd ?? call.cwd, file));
    const content = [command.name, ...command.args].join(' ') + (command.stdin ? `\n${command.stdin}` : '');
    return { command, paths, content };
  });
}

/** Under `tool = "read"` or `"edit"`, the files that the command reads or changes. Otherwise any that it names. */
function namedFiles(command: Command, rule: UserRule): string[] {
  const kinds = fileKinds(rule);
  const effects = fileEffects(command).filter(
    ({ action }) => kinds.length === 0 || kinds.includes(action === 'read' ? 'read' : 'edit'),
  );
  const operands = kinds.length === 0 ? command.args.filter((arg) => arg[0] !== '-') : [];
  return [...effects.map(({ target }) => target.text), ...operands];
}

const fileSubject = (change: FileChange): Subject => ({
  paths: changedPaths([change]),
  content: addedLines(change).join('\n'),
});

/** The program is the first word. The others must be among its arguments: options anywhere, the rest in order. */
function isCommand([program = '', ...words]: string[], { name, args }: Command): boolean {
  if (!wordMatches(path.basename(program).toLowerCase(), name)) return false;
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
function isPath(globs: string[], file: string, { config, host }: HookContext): boolean {
  const { root } = config.project;
  return globs.some((given) => {
    const glob = given.replace(/^~(?=\/)/, () => toPosix(host.home)).replace(/^\.\/|\/$/g, '');
    const anchored = glob.includes('/') ? glob : `**/${glob}`;
    const isMatch = picomatch([anchored, `${anchored}/**`], { dot: true });
    return [file, realPath(file)].some((spelling) => {
      const isRelative = !path.isAbsolute(glob) && isInside(root, spelling);
      return isMatch(toPosix(isRelative ? path.relative(root, spelling) : spelling));
    });
  });
}

const hasMatch = (pattern: RegExp, text: string) =>
  withinTime(PATTERN_LIMIT_MS + Math.ceil(text.length / 2000), () => pattern.test(text));
