// Follows `make clean` and `just reset` into the shell code that they stand for.
import { readJustfile } from './justfile.ts';
import { readMakefile } from './makefile.ts';
import type { Output, Scope } from './scope.ts';
import type { Command } from './types.ts';
import { list, runCode } from './unwrap.ts';

/** A build of any size may run, so past these it is no longer followed. */
const MAX_COMMANDS = 1000;
const MAX_NESTING = 3;

export function runRecipes(command: Command, scope: Scope): Output {
  const output = list(command, scope);
  if (command.wrappers.filter((wrapper) => wrapper === command.name).length >= MAX_NESTING) return output;
  for (const { script, code, cwd, env } of (command.name === 'just' ? readJustfile : readMakefile)(command, scope)) {
    if (scope.session.commands.length > MAX_COMMANDS) break;
    runCode({ ...command, cwd, env: { ...command.env, ...env }, redirects: [] }, code, scope, { script });
  }
  return output;
}
