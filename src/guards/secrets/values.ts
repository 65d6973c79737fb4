// Which parts of a file must not be shown.
import { findSecrets } from '../../safety/secrets.ts';
import type { Command } from '../../safety/shell/index.ts';
import { filtered } from './filters.ts';

const SECRET_NAME =
  /key|secret|token|pass|pwd|auth|cred|salt|private|dsn|sign|cert|session|cookie|webhook|pin\b|pw\b|psk|mima|licen[cs]e|(?:backup|recovery|access)_code/i;
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)?|pwd|secret|token)$/i;
export const NOT_REAL = /pass|secret|dev|test|local|dummy|change|example|sample|your/i;
const PLAIN_VALUE =
  /^(?:[\d.]{0,15}|[\d.:]{1,9} ?[a-z%]{0,3}|[\d*/, -]{9,30}(?<=\*.*)|(?:[\d.]{0,15}|localhost):\d{2,5}|[a-z][a-z_ ,./-]{0,40}\d{0,3}|[\w+]+:\/\/(?:\w*:?[a-z_]{0,12}@(?=localhost|127\.|\w+[:/]))?[\w.-]*(?::\d+)?[a-z/_.-]{0,40}\d?|(?:file|sqlite):[\w./]+)$/i;
const MADE_UP =
  /^(?:|true|false|\d{1,4}[smhd]?|postgres|password|secret)$|(?:^|[_-])(?:dev|test|local|dummy|change-?me)(?:[_-][a-z_-]*)?$/i;
const SETTING = /^[\s#-]*(?:export\s+)?"?([\w.-]+)"?\s*(?:=|:(?=\s|$))\s*["']?(.*?)["']?,?\s*$/;
/** Blank, a remark in plain words, a heading or a bracket. */
const NO_SETTING = /^\s*(?:#[a-z ,.()-]*|\[[\w .-]+\]|[{}[\],]+)?\s*$/i;
const HOST = /^(?:localhost|[a-z\d-]+(?:\.[a-z\d-]+)+)$/;

const WORD = /^(?:[a-z]{1,14}\d{0,2}|\d{1,2}[a-z]?|[\u4e00-\u9fff]+|)$/;

/** Such as `.cache/books.sqlite3` or `eu-west-1`. No address, which may hold a password or be a secret one. */
const isMadeOfWords = (value: string) =>
  /[./_-]/.test(value) && value.split(/[./_~ ,-]/).every((part) => WORD.test(part));

export const settingOn = (line: string) => SETTING.exec(line.slice(0, 2000))?.slice(1) ?? [];

/** What looks like a credential wherever it stands. A key counts line by line. */
export const credentialsIn = (text: string): string[] =>
  findSecrets(text)
    .flatMap(({ start, end }) => text.slice(start, end).split(/\s*\n\s*/))
    .filter((part) => !/^-*$|^-----/.test(part));

/** For a file that exists to hold credentials: every value but plain settings, such as a port or a feature flag. */
export function valuesIn(text: string): string[] {
  const doubtful = text.split(/\r?\n/).flatMap((line) => {
    const [name, value = ''] = settingOn(line);
    if (name === undefined)
      return NO_SETTING.test(line)
        ? []
        : [line.trim(), ...(line.match(/[^\s:/@]{8,}/g) ?? []).filter((part) => !HOST.test(part))];
    const isPlain = SECRET_NAME.test(name) ? MADE_UP.test(value) : PLAIN_VALUE.test(value) || isMadeOfWords(value);
    return isPlain ? [] : value;
  });
  return [...credentialsIn(text), ...doubtful];
}

/** For settings that a command only passes through: also short passwords, if they mix characters as chosen ones do. */
export function strongValuesIn(text: string): string[] {
  const passwords = text.split(/\r?\n/).flatMap((line) => {
    const [name = '', value = ''] = settingOn(line);
    const isMixed = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[^\s$/\\]{8,}$/.test(value);
    return isMixed && PASSWORD_NAME.test(name) && !NOT_REAL.test(value) ? value : [];
  });
  return [...credentialsIn(text), ...passwords];
}

const isKeyLike = (value: string) => /^[\w+/=-]{24,}$/.test(value);

/** Those of the values that are left of `lines` after the stages of a pipeline. A stage that cannot be followed hides none. */
export function leftAfter(stages: Command[], lines: string[], values: string[]): string[] {
  let shown = lines;
  for (const stage of stages) {
    const next = filtered(stage, shown);
    if (!next) break;
    shown = next;
  }
  const text = shown.join('\n');
  // A key may be cut short, and the first few characters give nothing away.
  return values.filter((value) => text.includes(value) || (isKeyLike(value) && text.includes(value.slice(12, 24))));
}
