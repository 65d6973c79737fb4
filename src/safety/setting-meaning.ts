// What one setting of a linter, formatter or type checker means, going by its keys and value.
import type { Setting } from './settings-reader.ts';

export const CHECK_TABLE =
  /^(?:eslintConfig|eslintIgnore|prettier|stylelint|xo|ruff|mypy(?:-.*)?|(?:based)?pyright|pylint.*|flake8|pycodestyle|black|isort|ty|lints?|fmt|compilerOptions)$/;

/** Keys under which more, or `true`, means fewer checks. */
const EXEMPTS =
  /ignore|exclude|disable|skip|suppress|^allow(?!Js|Importing|Synthetic|Arbitrary|Umd)|^noCheck$|^exit.zero/i;
/** Keys under which less, or `false`, means fewer checks. */
const DEMANDS =
  /strict|^no[A-Z](?!mit)|^(?:dis)?allow.(?:un|any|inc)|^(?:warn|check|report|force|exact|useUnknown|enable|recommended|no_)|select$|^(?:extends|includes?|files|plugins|repos|hooks|linters|rules)$/i;
const SEVERITY: Record<string, number> = {
  off: 0,
  none: 0,
  allow: 0,
  ignore: 0,
  false: 0,
  0: 0,
  info: 1,
  hint: 1,
  basic: 1,
  warn: 2,
  warning: 2,
  1: 2,
  standard: 2,
  on: 3,
  true: 3,
  error: 3,
  deny: 3,
  forbid: 3,
  strict: 3,
  2: 3,
};

export const severity = ({ value }: Setting) =>
  Object.hasOwn(SEVERITY, value.toLowerCase()) ? SEVERITY[value.toLowerCase()] : undefined;
/** Ruff reads these under `lint` and, as it used to, beside it. */
const RUFF_LINT = /select$|ignores?$|^(?:mccabe|pylint|isort|pydocstyle|flake8-.*)$/;
export const place = ({ keys }: Setting) =>
  keys.filter((key, i) => key !== 'level' && !(key === 'lint' && RUFF_LINT.test(keys[i + 1] ?? ''))).join('.');
export const shown = ({ keys, value }: Setting) => `${keys.slice(-2).join('.')}${keys.length > 0 ? ' = ' : ''}${value}`;
export const exempts = ({ keys }: Setting) =>
  keys.some((key) => EXEMPTS.test(key) && !/^(?:disallow|warn|report)|\//.test(key));
export const isRule = ({ keys }: Setting) =>
  keys.some(
    (key) =>
      /^(?:rules|lints|linter|errors|MD\d+|Enabled)$/i.test(key) || DEMANDS.test(key) || /CheckingMode/.test(key),
  );

/** One of a list of linters, hooks or rule codes. Another in its place does not do its job. */
export const isNamedCheck = ({ keys, value }: Setting) =>
  /select$|^(?:enable|id)$/i.test(keys.at(-1) ?? '') && !/^(?:true|false)$/i.test(value);

export const covers = (selector: string, code: string) =>
  selector === 'ALL' || (code.startsWith(selector) && /^\d*$/.test(code.slice(selector.length)));
