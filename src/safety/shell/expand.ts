import { type Word as Node, type ParameterExpansionPart, type ParsedScript, parse, type WordPart } from 'unbash';
import { LIMITS, LimitPassed, literal, nested, printedBy, type Scope, spend, subshell, unknown } from './scope.ts';
import type { Word } from './types.ts';
import { walkNode, walkScript } from './walk.ts';

export const escapeGlob = (text: string) => text.replace(/[\\*?[\]{}()!+@|]/g, '\\$&');

/** Text that the shell will still match against files. */
export const globbed = (text: string): Word =>
  /[*?]|\[[^[]+\]/.test(text) ? { ...literal(text), pattern: text } : literal(text);

/** The arguments that one written word becomes. With `quoted` it is not split at spaces. */
export function expandWord(node: Node, scope: Scope, quoted = false): Word[] {
  // Whoever writes C:\Users without quotes means the path, though Bash would drop the backslashes.
  if (/^(?:(?:[a-z]:|%\w+%)\\|\.\.?\\\w)[^\s"'$]*$/i.test(node.text)) return [literal(node.text)];
  const words = node.parts ? expandParts(node.parts, scope, quoted) : [literal(node.value)];
  const [tilde, user] = /^~([\w.+-]*)(?=\/|$)/.exec(node.text) ?? [];
  if (tilde === undefined) return words;
  const home = user === '+' ? lookUp('PWD', scope) : lookUp('HOME', scope);
  const base = user && user !== '+' ? [literal(`/home/${user}`)] : (home ?? [unknown('~')]);
  const rest = (word: Word) => ({
    ...word,
    text: word.text.slice(tilde.length),
    pattern: word.pattern?.replace(/^~[^/]*/, ''),
  });
  return words.map((word) => join(base[0] ?? literal(''), rest(word)));
}

export function expandToOne(node: Node, scope: Scope): Word {
  return joinAll(expandWord(node, scope, true), ' ');
}

export function joinAll(words: Word[], separator: string): Word {
  if (words.length <= 1) return words[0] ?? literal('');
  return { text: words.map((word) => word.text).join(separator), resolved: words.every((word) => word.resolved) };
}

export function expandParts(parts: readonly WordPart[], scope: Scope, quoted: boolean): Word[] {
  let words: Word[] | undefined;
  for (const part of parts) {
    const values = expandPart(part, scope, quoted);
    if (values.length === 0) continue;
    if (values.length * (words?.length ?? 1) > LIMITS.words) throw new LimitPassed('one word has over 100,000 values');
    words = words ? words.flatMap((left) => values.map((right) => join(left, right))) : values;
    if (words.length > 100 || (words[0]?.text.length ?? 0) > LIMITS.characters) {
      spend(scope.session, words.length * (words[0]?.text.length ?? 0));
    }
  }
  return words ?? [];
}

export function join(left: Word, right: Word): Word {
  const word: Word = { text: left.text + right.text, resolved: left.resolved && right.resolved };
  if (left.pattern !== undefined || right.pattern !== undefined) {
    word.pattern = (left.pattern ?? escapeGlob(left.text)) + (right.pattern ?? escapeGlob(right.text));
  }
  if (left.source && right.resolved) word.source = { ...left.source, suffix: left.source.suffix + right.text };
  if (right.source && left.resolved) word.source = { ...right.source, prefix: left.text + right.source.prefix };
  return word;
}

function expandPart(part: WordPart, scope: Scope, quoted: boolean): Word[] {
  const split = (words: Word[]) => (quoted ? words : words.flatMap(splitFields));
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [literal(part.value)];
    case 'Glob':
    case 'ExtendedGlob':
      return [{ ...literal(part.text), pattern: part.text }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 0 ? [literal('')] : expandParts(part.parts, scope, true);
    case 'SimpleExpansion':
      return split(lookUp(part.text.slice(1), scope) ?? [unknown(part.text)]);
    case 'ParameterExpansion':
      return split(expandParameter(part, scope));
    case 'CommandExpansion':
      return split([substitute(part.script, part.text, scope)]);
    case 'ProcessSubstitution':
      return [
        printedBy(walkScript(part.script, subshell(scope, { captured: part.operator === '<' })).command, part.text),
      ];
    case 'ArithmeticExpansion':
      walkNode(part, scope);
      return [unknown(part.text)];
    case 'BraceExpansion':
      return alternatives(part.text.slice(1, -1)).flatMap((text) => {
        const command = parse(`: ${text}`).commands[0]?.command;
        const node = command?.type === 'Command' ? command.args[0] : undefined;
        return node?.type === 'Word' ? expandWord(node, nested(scope), quoted) : [literal(text)];
      });
  }
}

function substitute(script: ParsedScript | undefined, text: string, scope: Scope): Word {
  const output = walkScript(script, subshell(scope, { captured: true }));
  return output.complete ? literal(output.text.trimEnd()) : printedBy(output.command, text);
}

function splitFields(word: Word): Word[] {
  if (!word.resolved || word.pattern !== undefined) return [word];
  return word.text.split(/\s+/).filter(Boolean).map(globbed);
}

function alternatives(body: string): string[] {
  const [, from, to] = /^(\d+)\.\.(\d+)(?:\.\.\d+)?$/.exec(body) ?? [];
  if (from && to) return [from, to];
  const found = [''];
  let depth = 0;
  for (const character of body) {
    depth += Number(character === '{') - Number(character === '}');
    if (character === ',' && depth === 0) found.push('');
    else found[found.length - 1] += character;
  }
  return found;
}

export function lookUp(name: string, scope: Scope): Word[] | undefined {
  if (name === '@' || name === '*') return scope.positional?.slice(1);
  if (/^\d+$/.test(name)) return scope.positional && [scope.positional[Number(name)] ?? literal('')];
  const { context } = scope.session;
  const own = scope.shell.variables[name];
  if (own) return own;
  if (name === 'PWD') return scope.shell.cwd === undefined ? undefined : [literal(scope.shell.cwd)];
  if (name === '$' || name === 'RANDOM') return [literal('0')];
  if (name === 'BASH_SOURCE') return scope.positional?.slice(0, 1);
  if (scope.remote !== undefined) return name === 'HOME' ? [literal('/home/remote')] : undefined;
  const value = name === 'HOME' ? context.home : Object.hasOwn(context.env, name) ? context.env[name] : undefined;
  return value === undefined ? undefined : [literal(value)];
}

function expandParameter(part: ParameterExpansionPart, scope: Scope): Word[] {
  const { operation, index } = part;
  const all = lookUp(part.parameter, scope);
  const value = index && /^\d+$/.test(index.text) ? all?.slice(Number(index.text), Number(index.text) + 1) : all;
  if (part.prefix) return [unknown(part.text)];
  if (!operation) return value ?? [unknown(part.text)];
  if (operation.type === 'Default') {
    const operand = expandWord(operation.operand, nested(scope), true);
    const isSet = value?.some((word) => word.text !== '');
    if (operation.operator.endsWith('+')) return isSet ? operand : [];
    if (operation.operator.endsWith('?')) return value ?? [unknown(part.text)];
    if (operation.operator.endsWith('=') && !isSet) scope.shell.variables[part.parameter] = operand;
    return isSet && value ? value : operand;
  }
  walkNode(operation, scope);
  const [word] = value ?? [];
  if (operation.type !== 'Remove' || !word?.resolved) return [unknown(part.text)];
  const cut = operation.operand.value;
  if (operation.operator === '%' && cut === '/*') return [globbed(word.text.replace(/\/[^/]*$/, ''))];
  if (operation.operator === '##' && cut === '*/') return [globbed(word.text.slice(word.text.lastIndexOf('/') + 1))];
  if (/[*?[$]/.test(cut)) return [unknown(part.text)];
  if (operation.operator[0] === '%')
    return [word.text.endsWith(cut) && cut ? globbed(word.text.slice(0, -cut.length)) : word];
  return [word.text.startsWith(cut) ? globbed(word.text.slice(cut.length)) : word];
}
