import { Source, type Syntax } from '../source.ts';
import { type Declaration, oneLine } from './declaration.ts';

const KEYWORD =
  /^[ \t]*((?:[a-z]+ +)*?)(?:def|fun|func|function|sub|class|module|defmodule|object|interface|protocol|trait|struct|record|enum)\s+(?:\w+(?:\.|::)(?=[A-Za-z])){0,8}([A-Za-z]\w*)/gm;
/** A type and then a name with its parameters: marked `public`, or at the start of a line as in C. */
const TYPED =
  /^(?:[ \t]*((?:public|protected|internal) )|(?=[A-Za-z]))(?:[\w:<>[\],.?*&]+[ \t*&]+){1,6}([A-Za-z]\w*)(?=\()/gm;
const SHELL_FUNCTION = /^()([A-Za-z][\w-]*)(?=\(\)\s*\{)/gm;
const CONTAINER = /\b(?:class|module|defmodule|object|interface|protocol|trait|struct|record|enum)\s/;
const MAX_PARAMETER_CHARS = 2000;

/** Declarations by their usual keywords, for a language without a reader of its own. Only parameters are counted. */
export function otherSurface(raw: string, syntax: Syntax): Declaration[] {
  const source = Source.of(raw, syntax);
  const matches = [KEYWORD, TYPED, SHELL_FUNCTION].flatMap((pattern) => [...source.code.matchAll(pattern)]);
  matches.sort((a, b) => a.index - b.index);
  const open: { name: string; indent: number }[] = [];
  return matches.flatMap(({ 0: head, 1: modifiers = '', 2: name = '', index }, i): Declaration[] => {
    const indent = indentOf(head);
    while (indent <= (open.at(-1)?.indent ?? -1)) open.pop();
    const next = matches[i + 1]?.[0] ?? '';
    const isContainer = CONTAINER.test(head);
    // Many files open the same namespace.
    if (/^\s*module\s/.test(head) && CONTAINER.test(next) && indentOf(next) > indent) return [];
    const within = open.at(-1)?.name;
    if (isContainer) open.push({ name, indent });
    if (/private|local/.test(modifiers) || /^(?:static|return|else)\b/.test(head) || name === 'main') return [];
    const rest = source.slice(index + head.length, index + head.length + MAX_PARAMETER_CHARS);
    const list = /^(?:<[^\n(]*>)?\(/.test(rest.code) ? rest.group('(')?.[1] : undefined;
    const parameters = list
      ?.list()
      .map(({ code }) => ({ type: '', optional: /=|\.\.\.|^[*&]|^\w+: *(?:nil|true|false|[\d"])/.test(code) }));
    return [{ name, within, parameters: parameters ?? [], text: oneLine(head + (list ? `(${list.text})` : '')) }];
  });
}

const indentOf = (head: string) => head.length - head.trimStart().length;
