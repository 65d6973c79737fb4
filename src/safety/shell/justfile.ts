import { upFrom } from '../../base/paths.ts';
import { readOptions } from './options.ts';
import { MAX_DEPTH, MAX_TARGETS, type RecipeStep, UNKNOWN, unknownFor } from './recipe-step.ts';
import { fileText, folderOf, literal, type Scope } from './scope.ts';
import type { Command } from './types.ts';

const RUNS_NOTHING =
  '-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init --choose -e --edit -V --version -h --help';
const TEXT = `"[^"]*"|'[^']*'`;
const ONLY_TEXT = new RegExp(`^(?:${TEXT})$`);
const ARGUMENT = new RegExp(`${TEXT}|\\S+`, 'g');
const VARIABLE = /^(export +)?([\w-]+) *:= *(.*)/gm;
/** Attributes, the name, parameters, dependencies and the indented body. */
const RECIPE = new RegExp(
  String.raw`^((?:\[.*\n){0,9})@?([a-z_][\w-]*)((?: +[*+$]{0,2}[\w-]+(?:=(?:${TEXT}|[\w-]+))?)*) *:(?!=)(.*)((?:\n+[ \t].*)*)`,
  'gim',
);
const PARAMETER = new RegExp(String.raw`([*+]?)(\$?)([\w-]+)(?:=(${TEXT}|[\w-]+))?`, 'g');

function find(command: Command, scope: Scope, named: string | undefined) {
  const files = named === undefined ? ['justfile', 'Justfile', '.justfile'] : [named];
  for (const folder of command.cwd ? upFrom(command.cwd) : []) {
    for (const file of files) {
      const text = fileText(scope, { ...command, cwd: folder }, literal(file));
      if (text) return { text: text.replaceAll('\r\n', '\n'), home: folderOf(scope, folder, literal(`${file}/..`)) };
    }
  }
  return undefined;
}

export function readJustfile(command: Command, scope: Scope): RecipeStep[] {
  const options = readOptions(command.words, '-f --justfile -d --working-directory -E --dotenv-path --shell', 1);
  const found = options.has(RUNS_NOTHING) ? undefined : find(command, scope, options.value('-f --justfile')?.text);
  if (!found) return [];
  const { text } = found;
  const within = (folder: string | undefined, attributes: string) => {
    const [, inner] = /working-directory\W+?["']([^"']*)/.exec(attributes) ?? [];
    return inner === undefined ? folder : folderOf(scope, folder, literal(inner));
  };
  const given = options.value('-d --working-directory');
  const home = within(
    given ? folderOf(scope, command.cwd, given) : found.home,
    /^set working-.*/m.exec(text)?.[0] ?? '',
  );
  const evaluate = (expression: string, known: Map<string, string>) =>
    ONLY_TEXT.test(expression) ? expression.slice(1, -1) : (known.get(expression) ?? unknownFor(expression));
  const variables = new Map<string, string>();
  const exported: string[] = [];
  const exportsAll = /^set export(?! *:= *false)/m.test(text);
  for (const [, isExported, name = '', value = ''] of text.matchAll(VARIABLE)) {
    variables.set(name, evaluate(value.replace(/\s+#[^"']*$/, '').trim(), variables));
    if (isExported || exportsAll) exported.push(name);
  }
  const words = options.operands.map((word) => (word.resolved ? word.text : UNKNOWN));
  for (; /^[\w-]+=/.test(words[0] ?? ''); words.shift()) {
    const [name = '', ...value] = words[0]?.split('=') ?? [];
    variables.set(name, value.join('='));
  }
  const recipes = new Map(
    [...text.matchAll(RECIPE)].flatMap((recipe) => (/\bwindows\b/.test(recipe[1] ?? '') ? [] : [[recipe[2], recipe]])),
  );
  for (const [, alias, name] of text.matchAll(/^alias +([\w-]+) *:= *([\w-]+)/gm)) {
    const recipe = recipes.get(name);
    if (recipe) recipes.set(alias, recipe);
  }
  const steps: RecipeStep[] = [];
  const seen = new Set<string>();

  /** Takes the recipe's name and its arguments off `call`. */
  const follow = (call: string[], depth: number) => {
    const [, attributes = '', name = '', parameters = '', needs = '', body = ''] = recipes.get(call.shift()) ?? [];
    const known = new Map(variables);
    const shared = [...exported];
    for (const [, isRest, isExported, parameter = '', byDefault] of parameters.matchAll(PARAMETER)) {
      const value = call.splice(0, isRest ? call.length : 1).join(' ');
      known.set(parameter, value || (byDefault ? evaluate(byDefault, known) : ''));
      if (isExported || exportsAll) shared.push(parameter);
    }
    const key = [name, ...known.values()].join('\n');
    if (name === '' || seen.has(key) || seen.size > MAX_TARGETS || depth > MAX_DEPTH) return;
    seen.add(key);
    for (const [, inBrackets, alone = ''] of needs.replace(/ #.*/, '').matchAll(/\(([^()]*)\)|([\w-]+)/g)) {
      const [needed = '', ...args] = inBrackets?.match(ARGUMENT) ?? [alone];
      follow([needed, ...args.map((arg) => evaluate(arg, known))], depth + 1);
    }
    const code = body
      .trim()
      .replace(/\{\{([^{}]*)\}\}/g, (_, expression: string) => evaluate(expression.trim(), known));
    const isScript = code.startsWith('#!') || /\bscript\b/.test(attributes);
    if (isScript && !/^#!.*\b(?:ba|z|da)?sh\b/.test(code)) return;
    const cwd = /\bno-cd\b/.test(attributes) ? command.cwd : within(home, attributes);
    const env = Object.fromEntries(shared.slice(-100).map((variable) => [variable, known.get(variable)]));
    for (const line of isScript ? [code] : code.replace(/\\\n\s*/g, '').split('\n'))
      steps.push({ script: `just recipe "${name}"`, code: line.replace(/^[\s@-]+/, ''), cwd, env });
  };
  const byDefault = [...recipes.values()].find(([, attributes = '']) => /\bdefault\b/.test(attributes));
  if (words.length === 0) words.push(byDefault?.[2] ?? recipes.keys().next().value ?? '');
  // What follows a module or an imported recipe may be its arguments.
  while (recipes.has(words[0])) follow(words, 0);
  return steps;
}
