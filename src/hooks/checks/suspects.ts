export interface Suspect {
  /** From 1. */
  line: number;
  text: string;
  what: string;
  /** It may well be meant: a message in plain words, or SQL that takes no value from its string. */
  isDoubtful: boolean;
}

type Rule = [endings: string, what: string, pattern: RegExp];

export const DEBUG_PRINT = 'debug print';
const JS = 'js jsx mjs cjs ts tsx mts cts vue svelte';
const ALL = `${JS} py go rs rb php java kt cs`;
const SHELL = 'shell command built from a string; pass the arguments as a list';
const SQL = 'SQL built from a string; use query parameters';
const EVAL = 'runs a string as code';

const VERB = String.raw`(?:SELECT\s.{1,200}\sFROM\s|INSERT\s+INTO\s|UPDATE\s+\S+\s+SET\s|DELETE\s+FROM\s)`;
/** In lower case, the verbs alone could be English. */
const STATEMENT = `(?:${VERB}|(?=.*\\b(?:where|values|set|limit|order by)\\b)${VERB.replace(/[A-Z]{3,}/g, (word) => word.toLowerCase())})`;
const sql = (before: string, after: string) => new RegExp(`${before}\\s*${STATEMENT}${after}`);

/** Matched against the line with its strings emptied. */
const IN_CODE: Rule[] = [
  [JS, DEBUG_PRINT, /\bconsole\.(?:log|debug|dir|trace)\(/],
  [JS, 'breakpoint', /(?:^|[;{)])\s*debugger\s*(?:[;}]|$)/],
  [JS, 'focused test; the others are skipped', /^\s*(?:(?:describe|it|test)\.only|fdescribe)\(/],
  [JS, EVAL, /(?<![\w.$])eval\(|\bnew Function\(/],
  ['py', DEBUG_PRINT, /(?<![\w.])p?print\((?!.*\bfile=)/],
  ['py', 'breakpoint', /(?<![\w.])breakpoint\(\)|\bi?pdb\.set_trace\(/],
  ['py', EVAL, /(?<![\w.]|def )(?:eval|exec)\(/],
  ['py', SHELL, /\bos\.(?:system|popen)\((?!""\))|\((?!"",)[^()]*(?:\(.*\)[^()]*)?,\s*shell\s*=\s*True/],
  ['go', DEBUG_PRINT, /\bfmt\.Print(?:ln|f)?\(|^\s*println\(|\bspew\.Dump\(/],
  ['rs', DEBUG_PRINT, /(?<!\w)println!\(/],
  ['rs', 'debug macro', /\bdbg!\(/],
  ['rb', 'breakpoint', /\bbinding\.(?:pry|irb)\b|^\s*(?:byebug|debugger)\s*$/],
  ['rb php', EVAL, /(?<![\w.>])eval\(/],
  ['php', 'debug dump', /(?<![\w>:])(?:var_dump|print_r|dd)\(/],
  ['java kt', DEBUG_PRINT, /\bSystem\.out\.print|\.printStackTrace\(\)/],
];

/** Matched against the whole line. Building them takes longer than the rest of an edit's checks, and few files need them. */
const inText = (): Rule[] => [
  [
    JS,
    SHELL,
    /(?:(?<![\w.])|(?:child_process\W{0,2}|childProcess|cp|shell)\.)exec(?:Sync|Async)?\(\s*(?:`[^`]*\$\{|["'][^"']*["']\s*\+)/,
  ],
  // A tagged template, such as sql`...`, binds its values.
  [JS, SQL, sql('(?<![\\w>])`', '[^`]*\\$\\{(?![\\w.]*(?:placeholders|marks)\\b)')],
  ['py', SQL, sql('\\bf["\']{1,3}', '.*\\{(?!placeholders)')],
  ['py', SQL, sql('(["\'])', '(?:(?!\\1).)*\\1+\\s*(?:%\\s*[\\w(]|\\.format\\()')],
  ['go rs java kt', SQL, sql('(?:Sprintf|format!?)\\(\\s*["`]', '.*(?:%[sv]|\\{)')],
  ['rb php kt', SQL, sql('"', '[^"]*(?:#\\{|\\$\\{?[a-z_])')],
  ['cs', SQL, sql('\\$@?"', '.*\\{')],
  [ALL, SQL, sql('["\'`]', '.*["\'`]\\s*\\+\\s*[a-zA-Z_]')],
  ['go rs java', SHELL, /"(?:\/bin\/)?(?:ba)?sh".{0,12}"-c".{0,12}(?:Sprintf|format!|"[^"]*"\s*\+)/],
  ['rb', SHELL, /\bsystem\(?\s*"[^"]*#\{|`[^`]*#\{/],
  ['php', SHELL, /(?<![\w>])(?:shell_exec|exec|system|passthru)\((?!.*escapeshell).*\$/],
];

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/g;
const COMMENT = /^\s*(?:\/\/|#|\*|\/\*|>>>)/;
/** A print that opens with a few words, perhaps after a tag such as `[worker]`. */
const MESSAGE =
  /\(\s*f?["'`](?:\\n)?(?:\[[\w -]+\] |[^\w\s"'`]+ )?(?:[A-Z][a-z]+:? (?:[a-zA-Z]|\$?\{.*\} [a-z])|[a-z]+ [a-z]+ [a-z$%{:]|[a-z]{3,}ed (?:[a-z]+s\b|\$?\{.*\} [a-z])|(?:listening|server|starting|started|shutting|connected)\b)/;
const DEBUGGING =
  /debug|\bhere\b|\bgot\b|>>>|xxx|todo|\btemp\b|=\}|\{\w*:#?\?\}|%[+#]v|(?:called|entering|reached|inside|received|parsed|computed)\b/i;
const VALUE_SLOT =
  /(?:[=<>]|\b(?:like|limit|offset|by|between|interval)\s|\b(?:in|values)\s*\([^)]*?)\s*['"%]{0,3}\s*(?:[$#]?\{|\$[a-z_]|%[sv]|["'`]\s*\+)/i;
const WAIVED = /eslint-disable|biome-ignore|noqa|nosec|nolint|#\[allow/;
/** Every rule needs one of these, so most lines are passed over at once. */
const HINT =
  /console|debugger|only\(|fdescribe|eval|exec|Function|print|Dump|break|trace|system|popen|shell|dbg!|binding|byebug|_dump|dd\(|passthru|"-c"|#\{|select|insert|update|delete/i;
/** Longer lines are generated. */
const MAX_LINE = 500;

const endingOf = (file: string) => file.slice(file.lastIndexOf('.') + 1);
const rulesFor = (rules: Rule[], file: string) =>
  rules.filter(([endings]) => endings.split(' ').includes(endingOf(file)));

export const hasRules = (file: string) => ALL.split(' ').includes(endingOf(file));

/** Lines of a source file that look like debugging or are a known way to get injected. */
export function findSuspects(file: string, source: string): Suspect[] {
  if (!HINT.test(source)) return [];
  const [codeRules, textRules] = [rulesFor(IN_CODE, file), rulesFor(inText(), file)];
  const lines = source.split(/\r?\n/);
  return lines.flatMap((text, i) => {
    if (text.length > MAX_LINE || !HINT.test(text) || COMMENT.test(text)) return [];
    if (WAIVED.test(text) || /disable-next-line|biome-ignore /.test(lines[i - 1] ?? '')) return [];
    const code = text.replace(STRING, '""').replace(/\s(?:\/\/|#) .*/, '');
    const rule =
      textRules.find(([, , pattern]) => pattern.test(text)) ?? codeRules.find(([, , pattern]) => pattern.test(code));
    if (!rule) return [];
    const [, what] = rule;
    const whole = /\($/.test(text.trim()) ? text + (lines[i + 1] ?? '').trim() : text;
    const isDoubtful =
      what === DEBUG_PRINT ? MESSAGE.test(whole) && !DEBUGGING.test(whole) : what === SQL && !takesValue(text);
    return [{ line: i + 1, text: text.trim(), what, isDoubtful }];
  });
}

/** Whether something other than a constant or a list of placeholders stands where SQL expects a value. */
function takesValue(text: string): boolean {
  const rest = text.replace(
    /\$?\$\{\s*(?:[A-Z_]+|[^}]*(?:placeholder|marks|\.length|["']\?["'])[^}]*)\s*\}|\$\$\{[^}]*\}|\{(?:[A-Z_]+|[^}]*(?:placeholder|marks|["']\?["'])[^}]*)\}/g,
    '?',
  );
  return VALUE_SLOT.test(rest);
}

/** Whether printing is this file's job: a script, a command line, an example, a logger or a report. */
export function printsOnPurpose(relativePath: string, source: string): boolean {
  const defines = /^(?:def|class|async def) /m.test(source);
  return (
    /(?:^|\/)(?:scripts?|bin|cli|cmd|commands|tools|examples?|bench\w*|log(?:s|ger|ging)?|report(?:s|ers?)?|output|console|seeds?|notebooks?|experiments?|analysis|migrations?|tasks|xtask|\.?scratch|\.?te?mp|playground|sandbox|spikes?|demos?|samples?)[/.]/.test(
      relativePath,
    ) ||
    /(?:^|\/)(?:debug|repro|profile|scratch|tmp|try|check|demo)(?:[-_]\w+)*\.(?:py|m?js)$/.test(relativePath) ||
    /(?:^|\/)(?:main|train|evaluate|build)\.(?:py|rs)$|example\w*_test\.go$/.test(relativePath) ||
    // At the top of a Python file, a print runs on import: the file is a script.
    (relativePath.endsWith('.py') && (source.match(/^print\(/gm)?.length ?? 0) > Number(defines)) ||
    /^#!|^package main\b|\bfn main\(|__name__ == .__main__.|static void main\(|\bprocess\.argv\b|\bargparse\b/m.test(
      source,
    )
  );
}
