import type { Command } from '@commander-js/extra-typings';
import { defaultChild, findChild } from '../../src/cli/program.ts';

const WORD = /\$?'[^']*'|"(?:\\.|[^"])*"|<[^<>\s][^<>]*>\S*|[^\s;]+|;/g;
const PLACEHOLDER = /^[<[]|\.\.\.$|…|^\$/;

/** The words of each `tack` call in a shell line or a piece of inline code. */
export function callsIn(line: string): string[][] {
  const calls = [[]];
  for (const word of line.replace(/"?\$\((tack [^)]*)\)"?/g, ' ; $1 ; ').match(WORD) ?? []) {
    if (/^(?:&&|\|\|?|;|[<>])$/.test(word)) calls.push([]);
    else calls.at(-1).push(word.replace(/^\$?(["'])(.*)\1$/s, '$2'));
  }
  return calls.flatMap((words) => {
    const start = words.indexOf('tack');
    const isProgram = words.slice(0, start).every((word) => /^\w+=/.test(word)) || words[0] === 'ssh';
    return start >= 0 && isProgram ? [words.slice(start + 1)] : [];
  });
}

/**
 * What the command definitions have against these words, if anything. Prose may leave out what is required, and put
 * `<id>` or `[file]` in place of a value.
 */
export function faultIn(program: Command, words: string[]): string | undefined {
  let [command, operands] = [program, 0];
  const queue = words[0] === 'help' ? words.slice(1) : [...words];
  try {
    for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
      if (/^(?:--help|\.\.\.)$/.test(word)) return undefined;
      const [, flag, attached] = /^\[?(--?[a-z][\w-]*)(?:=(.*))?\]?$/.exec(word) ?? [];
      if (flag) {
        const reachable = [command, defaultChild(command), command.parent].flatMap((each) => each?.options ?? []);
        const option = reachable.find(({ long, short }) => flag === long || flag === short);
        if (!option) return `no option ${flag}`;
        if (option.required) readValue(option, attached ?? queue.shift()?.replace(/\]$/, ''));
      } else if (operands === 0 && findChild(command, word)) {
        command = findChild(command, word);
      } else {
        const taken = [command, defaultChild(command)].flatMap((each) => each?.registeredArguments ?? []);
        const argument = taken[operands++] ?? taken.find(({ variadic }) => variadic);
        if (argument) readValue(argument, word);
        else return PLACEHOLDER.test(word) && command.commands.length > 0 ? undefined : `no use for "${word}"`;
      }
    }
  } catch (error) {
    return error.message;
  }
}

function readValue({ parseArg }, value: string | undefined) {
  if (value !== undefined && !PLACEHOLDER.test(value)) parseArg?.(value, undefined);
}
