// What a text filter would leave of some lines.
import { unlessItFails } from '../../base/errors.ts';
import { withinTime } from '../../base/time-limit.ts';
import { type Command, type Options, readOptions, type Word } from '../../safety/shell/index.ts';

const LIMIT_MS = 200;
const CLASSES: Record<string, string> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  digit: '0-9',
  lower: 'a-z',
  space: '\\s',
  upper: 'A-Z',
};

export const SEARCHES = /^(?:[ef]?grep|rg)$/;
export const SEARCH_VALUES =
  '-e --regexp -f -A -B -C -m -g --glob -t --type -T --include --exclude --exclude-dir --context --after-context --before-context';

/**
 * It may give more lines than the command would print, and `undefined` where it cannot tell. `isWhole`: the lines are a
 * file's own, so that their numbers mean something.
 */
export function filtered(command: Command, lines: string[], isWhole = false): string[] | undefined {
  const { name, words, args } = command;
  const inTime = (work: () => string[] | undefined) => unlessItFails(() => withinTime(LIMIT_MS, work));
  if (SEARCHES.test(name)) return inTime(() => searched(name, readOptions(words, SEARCH_VALUES), lines));
  if (/^g?sed$/.test(name)) return inTime(() => edited(readOptions(words, '-e --expression'), lines, isWhole));
  if (name === 'jq') return inTime(() => selected(readOptions(words), lines));
  if (name === 'cut') return fields(readOptions(words, '-d -f -c -b'), lines);
  if (!/^(?:head|tail|cat|nl|sort|uniq|tee|column|less|more)$/.test(name)) return undefined;
  const count = /^(?:-n ?|-)(\d+)$/.exec(args.slice(0, -1).join(' ') || '-10')?.[1];
  if (!isWhole || !count || !/^(?:head|tail)$/.test(name)) return lines;
  return name === 'head' ? lines.slice(0, Number(count)) : lines.slice(-Number(count) - 1);
}

const scriptsOf = ({ values, operands }: Options, flags: string): Word[] =>
  values(flags).length > 0 ? values(flags) : operands.slice(0, 1);

/** From POSIX's syntax, in whose basic form the backslash makes an operator. */
function inJavaScript(pattern: string, isExtended: boolean): string {
  return pattern
    .replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? '\\s\\S')
    .replace(/\\.|[|(){}+?]/g, (found) => {
      if (/^\\[<>]/.test(found)) return '\\b';
      if (isExtended || !/[|(){}+?]$/.test(found)) return found;
      return found.length === 1 ? `\\${found}` : found.slice(1);
    });
}

function searched(name: string, options: Options, lines: string[]): string[] | undefined {
  const { has, value } = options;
  const patterns = scriptsOf(options, '-e --regexp');
  if (has('-f -z -U --passthru -0 -1 -2 -3 -4 -5 -6 -7 -8 -9') || patterns.some(({ resolved }) => !resolved))
    return undefined;
  const sources = patterns.map(({ text }) => {
    if (name === 'fgrep' || has('-F --fixed-strings')) return text.replace(/[^\w\s]/g, '\\$&');
    return inJavaScript(text, name !== 'grep' || has('-E -P --extended-regexp --perl-regexp'));
  });
  const source = has('-w -x') ? `(?<!\\w)(?:${sources.join('|')})(?!\\w)` : sources.join('|');
  const pattern = new RegExp(source, has('-i --ignore-case -S --smart-case') ? 'gi' : 'g');
  if (has('-o --only-matching')) return lines.flatMap((line) => line.match(pattern) ?? []);
  const hits = lines.map((line) => line.search(pattern) >= 0 !== has('-v --invert-match'));
  const [before = 0, after = 0] = ['-B --before-context', '-A --after-context'].map((flags) =>
    Number(value(`-C --context ${flags}`)?.text ?? 0),
  );
  if (Number.isNaN(before + after)) return undefined;
  return lines.filter((_, i) => hits.slice(Math.max(0, i - after), i + before + 1).includes(true));
}

/** Substitutions, or one range of lines. */
function edited(options: Options, lines: string[], isWhole: boolean): string[] | undefined {
  const steps = scriptsOf(options, '-e --expression').flatMap(({ text }) => text.split(/;\s*(?=s\W)/));
  const [, from, to = from] = /^(\d+)(?:,(\d+))?p$/.exec(steps.join(';')) ?? [];
  if (from) return isWhole && options.has('-n') ? lines.slice(Number(from) - 1, Number(to)) : lines;
  let result = lines;
  for (const step of steps) {
    const [, , source, replacement = '', flags = ''] =
      /^s(\W)((?:\\.|(?!\1)[^\\])+)\1((?:\\.|(?!\1)[^\\])*)\1([giI]*)$/.exec(step.trim()) ?? [];
    if (source === undefined) return undefined;
    const pattern = new RegExp(inJavaScript(source, options.has('-E -r')), flags.toLowerCase());
    result = result.map((line) => line.replace(pattern, replacement.replace(/\\(\d)|(&)/g, '$$$1$2')));
  }
  return result;
}

/** One field, or the first few. */
function fields({ value }: Options, lines: string[]): string[] | undefined {
  const [, from, to] = /^(?:(\d+)|1?-(\d+))$/.exec(value('-f')?.text ?? '') ?? [];
  const mark = value('-d')?.text ?? '\t';
  const [start, end] = [Number(from ?? 1) - 1, Number(from ?? to)];
  return end
    ? lines.map((line) => (line.includes(mark) ? line.split(mark).slice(start, end).join(mark) : line))
    : undefined;
}

/** Fields of a JSON document: `.a.b`, `.a, .b` or `{a, b}`. */
function selected({ operands: [filter] }: Options, lines: string[]): string[] | undefined {
  const text = filter?.text ?? '';
  if (!/^(?:(?:\.\w+)+(?:, *|$))+$|^\{[\w, ]+\}$/.test(text)) return undefined;
  const document = JSON.parse(lines.join('\n'));
  return text
    .split(',')
    .map((path) => JSON.stringify(path.match(/\w+/g)?.reduce((value, key) => value?.[key], document) ?? null));
}
