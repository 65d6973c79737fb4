import type { CheckFileKind } from './check-files.ts';
import { isDisposable } from './guard/names.ts';
import { readSettings, type Setting } from './settings-reader.ts';

export const CHECK_TABLE =
  /^(?:eslintConfig|eslintIgnore|prettier|stylelint|xo|ruff|mypy(?:-.*)?|(?:based)?pyright|pylint.*|flake8|pycodestyle|black|isort|ty|lints?|fmt|compilerOptions)$/;
const FORMAT_TABLE = /^(?:prettier|black|isort|fmt|format|formatter)$/;
const CHECK_SCRIPT = /^(?:lint|check|type-?check|types|format[:-]check|tsc)(?::.*)?$/;

/** Keys under which more, or `true`, means fewer checks. */
const EXEMPTS =
  /ignore|exclude|disable|skip|suppress|^allow(?!Js|Importing|Synthetic|Arbitrary|Umd)|^noCheck$|^exit.zero/i;
/** Keys under which less, or `false`, means fewer checks. */
const DEMANDS =
  /strict|^no[A-Z](?!mit)|^(?:dis)?allow.(?:un|any|inc)|^(?:warn|check|report|force|exact|useUnknown|enable|recommended|no_)|select$|^(?:extends|includes?|files|plugins|repos|hooks|linters|rules)$/i;
const LIMIT = /max|limit|length|complexity|threshold|width/i;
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

const severity = ({ value }: Setting) =>
  Object.hasOwn(SEVERITY, value.toLowerCase()) ? SEVERITY[value.toLowerCase()] : undefined;
const place = ({ keys }: Setting) => keys.filter((key) => key !== 'level').join('.');
const shown = ({ keys, value }: Setting) => `${keys.slice(-2).join('.')}${keys.length > 0 ? ' = ' : ''}${value}`;
const exempts = ({ keys }: Setting) => keys.some((key) => EXEMPTS.test(key) && !/^disallow/.test(key));
const isRule = ({ keys }: Setting) =>
  keys.some(
    (key) =>
      /^(?:rules|lints|linter|errors|MD\d+|Enabled)$/i.test(key) || DEMANDS.test(key) || /CheckingMode/.test(key),
  );
const isOutput = (glob: string) => isDisposable(glob.replace(/^!+|\/?\*+\/?/g, '/')) || /\.min\.|^\.git\b/.test(glob);

/** How a new version of a lint, format or type-check file checks less than the old one, if it does. */
export function weakening(
  kind: CheckFileKind,
  before: string,
  after: string,
  isWanted = (_: Setting) => false,
): string | undefined {
  if (kind === 'ignore') {
    const known = new Set(before.split(/\s*\n/));
    const added = after.split(/\s*\n/).find((line) => /^[^#!]/.test(line) && !known.has(line) && !isOutput(line));
    return added && `ignores ${added}`;
  }
  const isRelevant = ({ keys }: Setting) =>
    kind !== 'shared' ||
    (keys[0] === 'scripts'
      ? CHECK_SCRIPT.test(keys[1] ?? '')
      : keys.slice(0, 2).some((key) => CHECK_TABLE.test(key)) && !/ependencies/.test(keys[0] ?? ''));
  const [old = [], now = []] = [before, after].map((text) =>
    readSettings(text.replaceAll('\r\n', '\n')).filter(isRelevant),
  );
  const missingFrom = (others: Setting[], settings: Setting[]) => {
    const known = new Set(others.map((setting) => `${place(setting)}=${setting.value}`));
    return settings.filter((setting) => !known.has(`${place(setting)}=${setting.value}`));
  };
  const [added, removed] = [missingFrom(old, now), missingFrom(now, old)];
  const [previous, next] = [removed, added].map(
    (settings) => new Map(settings.map((setting) => [place(setting), setting])),
  );
  const isStyle = ({ keys }: Setting) => kind === 'format' || keys.some((key) => FORMAT_TABLE.test(key));
  const loosened = added.find(
    (setting) => !isWanted(setting) && loosens(setting, previous?.get(place(setting)), isStyle(setting)),
  );
  if (loosened) return `sets ${shown(loosened)}`;
  const dropped = removed.find(
    (setting) =>
      !exempts(setting) && !isWanted(setting) && wasDemand(setting, next?.get(place(setting)), isStyle(setting)),
  );
  return dropped && `removes ${shown(dropped)}`;
}

function loosens(setting: Setting, previous: Setting | undefined, isStyle: boolean): boolean {
  const { keys, value } = setting;
  const level = severity(setting);
  if (keys[0] === 'scripts')
    return (
      /\|\|\s*(?:true|:|exit 0|echo)|^(?:true|exit 0|echo\b[^&;]*|)$|--quiet|--noCheck|--exit-zero/.test(value) &&
      !previous?.value.includes('--quiet')
    );
  if (exempts(setting))
    return level !== 0 && !isOutput(value) && keys.at(-1) !== 'skipLibCheck' && keys.at(-1) !== 'useIgnoreFile';
  if (isStyle && previous) return true;
  if (/^\d+$/.test(value) && (Number(value) > 2 || !isRule(setting))) {
    const isLower = keys.at(-1) === 'level';
    return (
      previous !== undefined &&
      (isLower
        ? Number(value) < Number(previous.value)
        : keys.some((key) => LIMIT.test(key)) && Number(value) > Number(previous.value))
    );
  }
  if (/^!|disableTypeChecked/.test(value)) return !isOutput(value);
  if (level === undefined || !isRule(setting)) return false;
  // Below a rule's own name come its options, where `false` may as well tighten it.
  const isOption =
    !previous && /^(?:false|0)$/.test(value) && keys.includes('rules') && keys.length - keys.indexOf('rules') > 2;
  return !isOption && level < ((previous && severity(previous)) ?? 1);
}

function wasDemand(setting: Setting, replacement: Setting | undefined, isStyle: boolean): boolean {
  const { keys, value } = setting;
  if (keys[0] === 'scripts') return false;
  if (replacement) return /strict|all/i.test(value) && isRule(setting) && !/strict|all|error/i.test(replacement.value);
  if (isStyle) return keys.length > 0 && keys[0] !== '$schema';
  const level = severity(setting);
  if (level !== undefined) return level > 0 && isRule(setting);
  return (
    /(?:^|\.)configs\.|recommended/.test(value) ||
    (/select$|^(?:extends|includes?|enable|id)$/i.test(keys.at(-1) ?? '') && value[0] !== '!')
  );
}
