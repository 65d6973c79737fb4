// Which files a project has its Python tools look at. Given files by name, they forget those settings.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { unlessItFails } from '../base/errors.ts';
import { peekJson, valueAt } from '../base/json.ts';
import { toPosix } from '../base/paths.ts';
import { namesIn, smallText } from './disk.ts';
import { matchesGlobs } from './guard/names.ts';

const SCRIPTS = /^(?:(?:GNU)?makefile|\.?justfile|tox\.ini|pyproject\.toml)$|\.(?:sh|ya?ml)$/i;
/** Where a command begins, and not in a step's name or a list of make targets. */
const MYPY_CALL =
  /(?:^|&&|;|\brun:|= *["']?)[ \t]*(?:- |[-@])?(?:(?:uv|poetry|pdm|pipenv|hatch) run |\S+ -m |\$[({]\w+[)}] )*(?:\S*\/)?mypy +([^\n;&|#]+)/gm;
const TAKES_VALUE = /^--(?:config-file|exclude|cache-dir|python-version|platform)$/;

const textOf = (folder: string, name: string) => smallText(path.join(folder, name)) ?? '';
const strings = (value: unknown) => [value].flat().filter((one) => typeof one === 'string');
const entries = (value: unknown) =>
  strings(value).flatMap((one) => one.split(',').flatMap((entry) => entry.trim() || []));

/** The tool itself will say what is wrong with a file that does not parse. */
const tableOf = (folder: string, tool: string) =>
  valueAt(
    unlessItFails(() => parse(textOf(folder, 'pyproject.toml'))),
    ['tool', tool],
  );

function iniSection(text: string): Record<string, string> | undefined {
  const section = /^\[mypy\][^\n]*((?:\n(?!\[)[^\n]*)*)/m.exec(text.replace(/^[ \t]*[#;].*\r?\n/gm, ''))?.[1];
  const settings = section?.matchAll(/^(\w+) *[=:]([^\n]*(?:\n[ \t][^\n]*)*)/gm);
  return settings && Object.fromEntries([...settings].map(([, key, value = '']) => [key, value.trim()]));
}

/** In mypy's own order. */
const mypySettings = (folder: string) =>
  iniSection(textOf(folder, 'mypy.ini')) ??
  iniSection(textOf(folder, '.mypy.ini')) ??
  tableOf(folder, 'mypy') ??
  iniSection(textOf(folder, 'setup.cfg'));

const placesOf = (folder: string, name: string) =>
  ['', 'src/']
    .flatMap((parent) => ['', '.py'].map((ending) => parent + name.replaceAll('.', '/') + ending))
    .filter((place) => fs.existsSync(path.join(folder, place)));

/** What the project's scripts and CI hand to mypy. */
function scriptedTargets(folder: string): string[] {
  const scripts = ['.', 'scripts', '.github/workflows'].flatMap((parent) =>
    namesIn(path.join(folder, parent)).flatMap((name) =>
      SCRIPTS.test(name) ? textOf(folder, `${parent}/${name}`) : [],
    ),
  );
  const targets = scripts.flatMap((script) =>
    [...script.replace(/\\\r?\n/g, ' ').matchAll(MYPY_CALL)].flatMap(([, rest = '']) =>
      (rest.match(/[^\s"']+/g) ?? []).flatMap((word, i, words) => {
        const option = words[i - 1] ?? '';
        if (word.startsWith('-') || TAKES_VALUE.test(option)) return [];
        const places = /^(?:-[pm]|--package|--module)$/.test(option) ? placesOf(folder, word) : [word];
        const isKnown = (place: string) => /^\w[\w./-]*$/.test(place) && fs.existsSync(path.join(folder, place));
        // Whatever is not understood may stand for everything.
        return places.length > 0 && places.every(isKnown) && !/\bcd |working-directory/.test(script) ? places : '.';
      }),
    ),
  );
  return targets.includes('.') ? [] : [...new Set(targets)];
}

const configuredTargets = (folder: string, settings: unknown) => [
  ...entries(valueAt(settings, ['files'])).map((glob) => glob.replace(/^\$\{?MYPY_CONFIG_FILE_DIR\}?\//, '')),
  ...['packages', 'modules']
    .flatMap((key) => entries(valueAt(settings, [key])))
    .flatMap((name) => placesOf(folder, name)),
];

/** What to give mypy for a check of the whole project. */
export function mypyArguments(folder: string): string[] {
  if (configuredTargets(folder, mypySettings(folder)).length > 0) return [];
  const scripted = scriptedTargets(folder);
  return scripted.length > 0 ? scripted : ['.'];
}

function matchesPython(pattern: string, name: string): boolean {
  const source = /^\s*\(\?x\)/.test(pattern) ? pattern.replace(/\(\?x\)|#.*|\s/g, '') : pattern;
  // With syntax that only Python has, the file is checked.
  return unlessItFails(() => new RegExp(source).test(name)) ?? false;
}

/** Each folder on the way down is tried as well, with a slash at its end. */
function isExcluded(patterns: string[], name: string): boolean {
  const tried = [name, ...[...name.matchAll(/(?<=.)\//g)].map(({ index }) => name.slice(0, index + 1))];
  return patterns.some((pattern) => pattern !== '' && tried.some((one) => matchesPython(pattern, one)));
}

const isUnder = (folder: string, globs: string[], file: string) =>
  globs.some((glob) => /^\.\/?$/.test(glob)) || matchesGlobs(globs, file, { project: folder, home: folder });

export function checkedByMypy(folder: string, files: string[]): string[] {
  const settings = mypySettings(folder);
  const configured = configuredTargets(folder, settings);
  const targets = configured.length > 0 ? configured : scriptedTargets(folder);
  const excluded = strings(valueAt(settings, ['exclude']));
  return files.filter(
    (file) =>
      (targets.length === 0 || isUnder(folder, targets, file)) &&
      !isExcluded(excluded, toPosix(path.relative(folder, file))),
  );
}

export function checkedByPyright(folder: string, files: string[]): string[] {
  const settings =
    peekJson(path.join(folder, 'pyrightconfig.json')) ?? tableOf(folder, 'basedpyright') ?? tableOf(folder, 'pyright');
  const [include = [], exclude = []] = ['include', 'exclude'].map((key) => strings(valueAt(settings, [key])));
  return files.filter(
    (file) => (include.length === 0 || isUnder(folder, include, file)) && !isUnder(folder, exclude, file),
  );
}

export function formattedByBlack(folder: string, files: string[]): string[] {
  const settings = tableOf(folder, 'black');
  const excluded = ['exclude', 'extend-exclude', 'extend_exclude']
    .flatMap((key) => strings(valueAt(settings, [key])))
    .map((pattern) => (pattern.includes('\n') ? `(?x)${pattern}` : pattern));
  return files.filter((file) => !isExcluded(excluded, `/${toPosix(path.relative(folder, file))}`));
}
