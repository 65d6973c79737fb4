import { readOptions } from './options.ts';
import { MAX_DEPTH, MAX_TARGETS, type RecipeStep, UNKNOWN, unknownFor } from './recipe-step.ts';
import { fileText, folderOf, literal, type Scope } from './scope.ts';
import type { Command } from './types.ts';

const VALUED = '-C --directory -f --file --makefile -I --include-dir -o --old-file -W --what-if';
const RUNS_NOTHING = '-n --dry-run --just-print --recon -q --question -t --touch -v --version -h --help';
const ASSIGNMENT = /^\s*((?:(?:export|override) +)*)([\w.-]+)\s*([?+!]|:{0,3})=\s*(.*)/;
const RULE = /^([^\t:=#][^:=#]*)::?([^;#]*)(?:;(.*))?/;
/** The variables that say which database, stack or cluster a command works on. */
const STEERS = /ENV|DB|DATABASE|^PG|COMPOSE|DOCKER|KUBE|HUSKY|SKIP/;
const MAX_REFERENCES = 5000;

/** A value of `undefined` depends on a condition or on a command. */
type Variables = Map<string, { value: string | undefined; isExported: boolean }>;

interface Target {
  needs: string[];
  lines: string[];
  variables: Variables;
}

function assign(variables: Variables, line: string, isConditional: boolean, isSet: (name: string) => boolean): boolean {
  const [, marks = '', name, operator, value = ''] = ASSIGNMENT.exec(line.replace(/(?<!\\)#.*/, '')) ?? [];
  if (name === undefined) return false;
  const old = variables.get(name);
  if (operator === '?' && (old || isSet(name))) return true;
  const known = operator === '+' && old ? `${old.value ?? UNKNOWN} ${value}` : value.trim();
  const isExported = marks.includes('export') || old?.isExported === true;
  variables.set(name, { value: isConditional || operator === '!' ? undefined : known, isExported });
  return true;
}

class Makefile {
  readonly targets = new Map<string, Target>();
  readonly #variables: Variables = new Map();
  readonly #given: Map<string, string>;
  readonly #isSet: (name: string) => boolean;
  readonly #exported: string[] = [];
  #exportsAll = false;
  #references = 0;

  constructor(lines: string[], given: Map<string, string>, isSet: (name: string) => boolean) {
    this.#given = given;
    this.#isSet = isSet;
    let [conditions, isInDefine, current] = [0, false, [] as Target[]];
    for (const line of lines) {
      if (isInDefine || /^ *define\s/.test(line)) isInDefine = !/^\s*endef\b/.test(line);
      else if (line[0] === '\t' && current.length > 0) {
        // As in a shell script, which branch runs is beyond this reading.
        if (conditions === 0) for (const target of current) target.lines.push(line);
      } else if (/^\s*ifn?(?:eq|def)\b/.test(line)) conditions++;
      else if (/^\s*endif\b/.test(line)) conditions--;
      else if (/^(?:export|\.EXPORT_ALL_VARIABLES:)\s*$/.test(line)) this.#exportsAll = true;
      else if (/^export [\w ]+$/.test(line)) this.#exported.push(...line.split(' ').slice(1));
      else if (assign(this.#variables, line, conditions > 0, isSet)) current = [];
      else current = this.#addRule(line) ?? current;
    }
  }

  #addRule(line: string): Target[] | undefined {
    const [, names, rest = '', recipe] = RULE.exec(line) ?? [];
    return names === undefined
      ? undefined
      : this.wordsOf(names).map((name) => {
          const target: Target = this.targets.get(name) ?? { needs: [], lines: [], variables: new Map() };
          this.targets.set(name, target);
          if (!assign(target.variables, rest, false, this.#isSet)) target.needs.push(rest);
          if (recipe) target.lines.push(recipe);
          return target;
        });
  }

  wordsOf = (text: string, own?: Variables): string[] => this.expand(text, own).match(/[^\s|]+/g) ?? [];

  /** A variable that only the environment sets is left for the shell to find there. */
  expand(text: string, own: Variables = new Map(), depth = 0): string {
    let [result, at] = ['', 0];
    for (let start = text.indexOf('$'); start >= 0; start = text.indexOf('$', at)) {
      const end = endOfReference(text, start);
      const name = text.slice(start + 1, end).replace(/^[({](.*)[)}]$/s, '$1');
      const variable = own.get(name) ?? this.#variables.get(name);
      const value = this.#given.get(name) ?? variable?.value;
      result += text.slice(at, start);
      at = end;
      if (name === '$') result += '$';
      else if (value !== undefined && depth < MAX_DEPTH && ++this.#references < MAX_REFERENCES)
        result += this.expand(value, own, depth + 1);
      else if (variable || !/^[a-z_]\w*$/i.test(name)) result += unknownFor(name);
      else result += name === 'RM' ? 'rm -f' : this.#isSet(name) ? `\${${name}}` : unknownFor(name);
    }
    return result + text.slice(at);
  }

  environment(own: Variables): Command['env'] {
    const exported = [...this.#variables, ...own].filter(([, { isExported }]) => isExported || this.#exportsAll);
    const names = [
      ...exported.map(([name]) => name),
      ...this.#exported.filter((name) => this.#variables.has(name)),
      ...this.#given.keys(),
    ].filter((name) => /^\w+$/.test(name) && STEERS.test(name));
    return Object.fromEntries(names.slice(-50).map((name) => [name, this.expand(`$(${name})`, own)]));
  }
}

function endOfReference(text: string, start: number): number {
  const open = text[start + 1];
  if (open !== '(' && open !== '{') return start + 2;
  const close = open === '(' ? ')' : '}';
  let [depth, at] = [0, start + 1];
  do depth += Number(text[at] === open) - Number(text[at] === close);
  while (++at < text.length && depth > 0);
  return at;
}

export function readMakefile(command: Command, scope: Scope): RecipeStep[] {
  const options = readOptions(command.words, VALUED);
  if (options.has(RUNS_NOTHING)) return [];
  const cwd = options.values('-C --directory').reduce((from, word) => folderOf(scope, from, word), command.cwd);
  const read = (file: string) => fileText(scope, { ...command, cwd }, literal(file));
  const named = options.value('-f --file --makefile')?.text;
  const text = named === undefined ? (read('GNUmakefile') ?? read('Makefile') ?? read('makefile')) : read(named);
  if (text === undefined) return [];
  // Not `include .env`: its values would end up in a refusal.
  const whole = text.replace(/^-?include +(\S+\.mk)\s*$/gm, (_, file: string) => read(file) ?? '');
  const words = options.operands.map((word) => (word.resolved ? word.text : word.text.replace(/=.*/, `=${UNKNOWN}`)));
  const given = new Map(
    words.flatMap((word) => [...word.matchAll(/^(\w+)=(.*)/gs)].map(([, k = '', v = '']) => [k, v])),
  );
  const isSet = (name: string) => (command.env[name] ?? scope.session.context.env[name]) !== undefined;
  const file = new Makefile(whole.replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/), given, isSet);
  const phony = new Set(file.wordsOf(file.targets.get('.PHONY')?.needs.join(' ') ?? ''));
  const steps: RecipeStep[] = [];
  const seen = new Set<string>();
  const follow = (name: string, inherited: Variables, depth: number) => {
    const target = file.targets.get(name);
    // A target that is a file may be up to date, and is there to be made again.
    if (
      !target ||
      seen.has(name) ||
      seen.size > MAX_TARGETS ||
      depth > MAX_DEPTH ||
      (!phony.has(name) && /[./]/.test(name))
    )
      return;
    seen.add(name);
    const known = Object.entries({ '@': name, MAKE: command.name, CURDIR: cwd });
    const own = new Map([...inherited, ...target.variables]);
    for (const [key, value] of known) own.set(key, { value, isExported: false });
    for (const needed of file.wordsOf(target.needs.join(' '), own)) follow(needed, own, depth + 1);
    const lines = target.lines.map((line) => file.expand(line, own).replace(/^[\s@+-]+/, ''));
    const env = file.environment(own);
    for (const code of file.targets.has('.ONESHELL') ? [lines.join('\n')] : lines)
      steps.push({ script: `${named ?? 'Makefile'} target "${name}"`, code, cwd, env });
  };
  const goals = words.filter((word) => !/^\w+=|^\d+$/.test(word));
  const first = [...file.targets.keys()].find((name) => name[0] !== '.' && !name.includes('%')) ?? '';
  const byDefault = file.wordsOf('$(.DEFAULT_GOAL)').find((name) => name !== UNKNOWN) ?? first;
  for (const goal of goals.length > 0 ? goals : [byDefault]) follow(goal, new Map(), 0);
  return steps;
}
