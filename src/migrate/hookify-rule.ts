import path from 'node:path';
import { TackError } from '../base/errors.ts';
import { parseFrontmatter } from '../base/frontmatter.ts';
import { isRecord } from '../base/schema.ts';
import type { UserRule } from '../hooks/config.ts';

const TOOLS: Record<string, UserRule['tool']> = { bash: 'shell', file: 'edit', all: ['shell', 'edit'] };
const CONTENT_FIELDS = ['command', 'content', 'new_text', 'new_string'];
const START = String.raw`(?<![\s\S])`;
const END = String.raw`(?![\s\S])`;
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Python's spellings, which JavaScript would refuse or read as plain letters. */
const FROM_PYTHON: Record<string, string> = { '(?i)': '', '(?P<': '(?<', '\\A': START, '\\Z': END };

const AS_PATTERN: Record<string, (text: string) => string> = {
  regex_match: (text) => text.replace(/\\.|\(\?i\)|\(\?P</g, (found) => FROM_PYTHON[found] ?? found),
  contains: escaped,
  equals: (text) => START + escaped(text) + END,
  starts_with: (text) => START + escaped(text),
  ends_with: (text) => escaped(text) + END,
  not_contains: (text) => String.raw`${START}(?![\s\S]*${escaped(text)})`,
};

const allOf = (patterns: string[]) =>
  patterns.length > 1 ? START + patterns.map((one) => String.raw`(?=[\s\S]*?(?:${one}))`).join('') : patterns[0];

/** A hookify file as a rule of ours. It throws, saying why, where ours would not mean the same. */
export function convertRule(text: string, file: string): UserRule {
  const { data, body } = parseFrontmatter(text.replace(/^([ \t-]*pattern:)[^\S\n]*([^\s|>].*)$/gm, quotePattern), file);
  const word = (key: string, usual: string) => String(data[key] ?? usual).toLowerCase();
  if (word('enabled', 'true') === 'false') throw new TackError('It is switched off.');
  const eventTool = TOOLS[word('event', 'all')];
  if (!eventTool)
    throw new TackError(
      `Rules apply to tool calls, not to the ${data.event} event. A [[hooks.commands]] entry can run there.`,
    );
  const conditions: Record<string, unknown>[] = Array.isArray(data.conditions)
    ? data.conditions.filter(isRecord)
    : data.pattern
      ? [{ pattern: data.pattern }]
      : [];
  if (conditions.length === 0) throw new TackError('It has no pattern or conditions.');

  const [contents, paths]: [string[], string[]] = [[], []];
  for (const { field = 'content', operator = 'regex_match', pattern } of conditions) {
    const source = AS_PATTERN[String(operator)]?.(String(pattern ?? ''));
    const list = field === 'file_path' ? paths : CONTENT_FIELDS.includes(String(field)) ? contents : undefined;
    if (source && list) list.push(source);
    else
      throw new TackError(
        `Its condition (${field} ${operator} ${pattern}) has no equal in a rule. A [[hooks.commands]] entry can test it.`,
      );
  }
  const name = String(data.name ?? path.basename(file).replace(/^hookify\.|\.local\.md$/gi, ''));
  const isAboutCommand = conditions.some(({ field }) => field === 'command');
  const tool = word('tool_matcher', '*') === '*' ? undefined : String(data.tool_matcher).split('|');
  return {
    name,
    action: word('action', 'warn') === 'block' ? 'deny' : 'warn',
    message: body.trim() || name,
    tool: tool ?? (isAboutCommand ? 'shell' : paths.length > 0 ? 'edit' : eventTool),
    ...(paths.length > 0 && { path_pattern: allOf(paths) }),
    ...(contents.length > 0 && { content: allOf(contents) }),
    // Hookify's regular expressions ignore case, and its other tests do not.
    ...(conditions.some(({ operator = 'regex_match' }) => operator === 'regex_match') && { ignore_case: true }),
  };
}

/** Hookify takes a pattern as it stands, bare or in quotes. YAML would cut it at ` #`, or read `\b` as a backspace. */
function quotePattern(_: string, key: string, given: string): string {
  const [, quote, inner = given.trim()] = /^(['"])(.*)\1\s*$/.exec(given) ?? [];
  const isEscaped = quote === '"' && /^(?:[^\\]|\\[\\"])*$/.test(inner);
  return `${key} ${JSON.stringify(isEscaped ? inner.replace(/\\(.)/g, '$1') : inner)}`;
}
