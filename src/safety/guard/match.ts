import type { Command } from '../shell/index.ts';
import type { Pattern } from './types.ts';

/*
 * A pattern is a program and then tokens, with `|` between alternatives and `*` for any characters:
 *   word      the next operand; options, and what may be their values, are skipped
 *   **        any number of operands
 *   -f        an option, anywhere; `--mode=reset` also matches `--mode reset`
 *   !token    no such option or operand, anywhere
 */

/** Some expressions search twice over, so the text is kept short. */
const MAX_TEXT = 16_000;

/** Compiling a regular expression costs more than all the rest, so tokens are matched without one. */
function fits(token: string, arg: string): boolean {
  const text = arg.toLowerCase();
  return token
    .toLowerCase()
    .split('|')
    .some((alternative) => {
      const [start = '', ...parts] = alternative.split('*');
      const end = parts.pop();
      if (end === undefined || !text.startsWith(start)) return text === alternative;
      let at = start.length;
      for (const part of parts) {
        at = text.indexOf(part, at);
        if (at < 0) return false;
        at += part.length;
      }
      return text.slice(at).endsWith(end);
    });
}

const isOption = (arg: string | undefined) => arg !== undefined && arg[0] === '-' && arg.length > 1;

export function hasToken(token: string, args: readonly string[]): boolean {
  return token.split('|').some((alternative) => {
    if (/^-\w$/.test(alternative))
      return args.some(
        (arg) => arg === alternative || (/^-[a-zA-Z]{2,4}$/.test(arg) && arg.includes(alternative[1] as string)),
      );
    return args.some((arg, i) => {
      if (!isOption(arg)) return fits(alternative, arg);
      if (alternative.includes('=')) return fits(alternative, arg) || fits(alternative, `${arg}=${args[i + 1]}`);
      return !/=(?:false|none|0)$/.test(arg) && fits(alternative, arg.split('=', 1)[0] as string);
    });
  });
}

function hasOperands(tokens: readonly string[], args: readonly string[], from = 0): boolean {
  const [token, ...rest] = tokens;
  if (token === undefined) return true;
  const anywhere = token === '**';
  const [wanted, ...after] = anywhere ? rest : tokens;
  for (let at = from; at < Math.min(args.length, from + 200); at++) {
    const arg = args[at] as string;
    if (isOption(arg)) continue;
    if (fits(wanted ?? '*', arg) && hasOperands(after, args, at + 1)) return true;
    const mayBeValue = isOption(args[at - 1]) && !args[at - 1]?.includes('=');
    if (!anywhere && !mayBeValue) return false;
  }
  return false;
}

export const wordsOf = (pattern: Pattern) => (typeof pattern === 'string' ? pattern : pattern[0]);

/** The program is taken as matched already. */
export function matchesArguments(pattern: Pattern, { args, words, stdin, code }: Command): boolean {
  const text = () =>
    words
      .map(({ text, source }) => (source ? `$(${[source.command.name, ...source.command.args].join(' ')})` : text))
      .join(' ');
  const tokens = wordsOf(pattern).split(' ').slice(1);
  return (
    hasOperands(
      tokens.filter((token) => !/^[-!]/.test(token)),
      args,
    ) &&
    tokens.every((token) =>
      token[0] === '!' ? !hasToken(token.slice(1), args) : token[0] !== '-' || hasToken(token, args),
    ) &&
    (typeof pattern === 'string' || pattern[1].test(code ?? `${text()}\n${stdin ?? ''}`.slice(0, MAX_TEXT)))
  );
}
