import { shellWord } from '../../base/words.ts';
import { runInterpreter } from './interpreters.ts';
import { readOptions } from './options.ts';
import { fileText, folderOf, literal, type Output, type Scope } from './scope.ts';
import type { Command } from './types.ts';
import { list, runCode, runInstead } from './unwrap.ts';

const OWN_COMMANDS =
  /^(?:add|install|i|ci|remove|rm|uninstall|un|update|up|upgrade|why|list|ls|info|view|init|create|link|unlink|publish|unpublish|deprecate|pack|audit|outdated|config|cache|store|set|version|npm|workspaces?|dedupe|prune|rebuild|patch|global|owner|tag|dist-tag|login|logout|whoami|help|pm|build|test|start|dev|lint|run|run-script)$/;

const VALUED = '--prefix -C --dir --cwd -w --workspace --filter -F';

/** Follows `npm run clean` into package.json, and `yarn prisma ...` to the installed program. */
export function runPackageManager(command: Command, scope: Scope): Output | undefined {
  if (command.name === 'bun' && /^(?:-e|--eval)$/.test(command.args[0] ?? '')) return runInterpreter(command, scope);
  const options = readOptions(command.words, VALUED, 1);
  // Unlike the others, npm takes options from anywhere before `--`, and passes none of them on.
  const own = command.name === 'npm' ? readOptions(command.words, VALUED) : options;
  const workspace = own.value('-w --workspace');
  const isFolder = command.name === 'npm' && workspace && /^[^@].*\//.test(workspace.text);
  const folder = isFolder ? workspace : own.value('--prefix -C --dir --cwd');
  const outer = { ...command, cwd: folder ? folderOf(scope, command.cwd, folder) : command.cwd, redirects: [] };
  const verb = options.operands[0]?.text ?? '';
  const isRun = verb === 'run' || verb === 'run-script';
  const skipped = verb === 'workspace' ? 2 : Number(isRun);
  const argv =
    command.name === 'npm' ? own.operands.slice(skipped) : readOptions(options.operands.slice(skipped), '', 1).operands;
  const name = argv[0]?.text;
  if (name === undefined) return undefined;
  const mayBeScript = isRun || /^(?:test|start)$/.test(verb) || command.name !== 'npm';
  const isElsewhere = verb === 'workspace' || (!isFolder && own.has('-w --workspace --workspaces --filter -F'));
  const body = mayBeScript && !isElsewhere ? scriptNamed(name, outer, scope) : undefined;
  const output = list(command, scope);
  const script = `package.json script "${name}"`;
  if (body !== undefined) {
    const extra = argv.slice(1).filter(({ text }) => text !== '--');
    const line = [body, ...extra.map(({ text }) => shellWord(text))].join(' ');
    if (command.wrappers.filter((wrapper) => wrapper === command.name).length < 4)
      runCode(outer, line, scope, { script });
  } else if (command.name !== 'npm' && !OWN_COMMANDS.test(name)) runInstead(outer, argv, scope);
  return output;
}

function scriptNamed(name: string, command: Command, scope: Scope): string | undefined {
  try {
    const body: unknown = JSON.parse(fileText(scope, command, literal('package.json')) ?? '{}').scripts?.[name];
    return typeof body === 'string' ? body : undefined;
  } catch {
    // The package manager will refuse the file too, and run nothing.
    return undefined;
  }
}
