import { parse } from 'unbash';
import { lookUp } from './expand.ts';
import {
  exportVariable,
  fileText,
  folderOf,
  literal,
  nested,
  type Output,
  printedBy,
  type Scope,
  SILENT,
} from './scope.ts';
import type { Command, Word } from './types.ts';
import { walkText } from './walk.ts';

/** Applies a command that changes the shell itself. Gives nothing back when the command should still be listed. */
export function runBuiltin(command: Command, scope: Scope): Output | undefined {
  const { shell } = scope;
  const operands = command.words.filter(({ text }) => !/^-./.test(text));
  switch (command.name) {
    case 'cd':
    case 'pushd':
      changeFolder(scope, operands[0] ?? lookUp('HOME', scope)?.[0] ?? literal('.'), command.name === 'pushd');
      return undefined;
    case 'popd':
      if (shell.folders.length > 0) shell.cwd = shell.folders.pop();
      return undefined;
    case 'declare':
    case 'typeset':
    case 'export':
      if (command.name === 'export' || command.args.some((arg) => /^-\w*x/.test(arg))) exportAll(operands, scope);
      return undefined;
    case 'unset':
      for (const { text } of operands) {
        shell.variables[text] = [];
        exportVariable(scope, text, undefined);
      }
      return undefined;
    case 'set':
      shell.exitsOnError ||= /^-\w*e/.test(command.args[0] ?? '');
      if (command.args[0] === '--') scope.positional = [command.program, ...command.words.slice(1)];
      return undefined;
    case 'read':
    case 'mapfile':
    case 'readarray':
      for (const { text } of operands) shell.variables[text] = linesRead(command, text);
      return undefined;
    case 'alias':
      for (const { text } of operands) {
        const [, name, value] = /^([\w.-]+)=(.+)$/s.exec(text) ?? [];
        const body = name && parse(`{ ${value} "$@"\n}`).commands[0]?.command;
        if (body && body.type === 'BraceGroup') shell.functions[name] = body;
      }
      return undefined;
    case 'trap':
      if (command.words.length > 1) walkText(operands[0]?.text ?? '', inside(command, scope));
      return SILENT;
    case 'eval':
      scope.session.options.observe?.(command);
      // Code that another command prints is unknown, so the `eval` itself stays in the list.
      if (command.words.some((word) => word.source)) return undefined;
      return walkText(command.args.join(' '), inside(command, scope));
    case 'source':
    case '.': {
      const text = operands[0] && fileText(scope, command, operands[0]);
      if (text) walkText(text, { ...inside(command, scope), script: operands[0]?.text });
      return undefined;
    }
    default:
      return undefined;
  }
}

const inside = ({ name, stdin, upstream }: Command, scope: Scope) =>
  nested(scope, { wrappers: [...scope.wrappers, name], stdin, upstream });

function changeFolder(scope: Scope, target: Word, remember = false): void {
  const { shell } = scope;
  const destination = target.text === '-' ? shell.variables.OLDPWD?.[0] : target;
  if (remember) shell.folders.push(shell.cwd);
  shell.variables.OLDPWD = shell.cwd === undefined ? undefined : [literal(shell.cwd)];
  shell.cwdIfCdFails = undefined;
  shell.cwd = destination && folderOf(scope, shell.cwd, destination);
}

function exportAll(words: Word[], scope: Scope): void {
  for (const { text } of words) {
    const [, name = text, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
    const known = value ?? scope.shell.variables[name]?.[0]?.text;
    if (known !== undefined) exportVariable(scope, name, known);
  }
}

function linesRead({ stdin, upstream }: Command, name: string): Word[] {
  if (upstream || stdin === undefined) return [printedBy(upstream, `$${name}`)];
  return stdin.split('\n').filter(Boolean).map(literal);
}
