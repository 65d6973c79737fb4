import { createHash } from 'node:crypto';

/** Seeded, so that a failure can be had again. */
export class Chance {
  #state: number;

  constructor(seed: string) {
    this.#state = createHash('sha256').update(seed).digest().readInt32LE() || 1;
  }

  below(limit: number) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) % limit;
  }

  of<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }
}

const PUNCTUATION = [...'"\'`\\$(){}[]<>|&;#*?!~=:,.-+/@%^_a0A'];
const SPACES = [' ', ' ', '\t', '\n', '\n', '\r\n', '\r', ' \n', '\u00a0', '\u2028'];
const ODD = [
  '\0',
  '\ufeff',
  '中',
  '😀',
  '\ud800',
  '\x1b[',
  '__proto__',
  'constructor',
  'toString',
  '99999999999999999999',
];
const SYNTAX = String.raw`$( ${'${'} $(( << <<< <( && || -- --- *** @@ """ ''' // /* */ <!-- --> ${'```'} [[ ]] {1..9} {a,b} \\ \n &a *a !! a= a: a. a/ ../ **/ http://`;
const TOKENS = [...PUNCTUATION, ...SPACES, ...ODD, ...SYNTAX.split(' '), '- ', 'a ', 'a: ', '> '];
const BRACKETS = ['( )', '[ ]', '{ }', '$( )', '${a:- }', '{"a": }', '{a= }', '{a, }', '< >', '"$( )"', '@( )'];

/** A real case with a few small changes, some of them from other cases. */
export function mutated(chance: Chance, cases: readonly string[]) {
  let text = chance.of(cases);
  for (let changes = 1 + chance.below(4); changes > 0; changes--) {
    const at = chance.below(text.length + 1);
    const other = chance.of(cases);
    const borrowed = other.slice(chance.below(other.length + 1)).slice(0, 1 + chance.below(60));
    const added = chance.of(['', chance.of(TOKENS), chance.of(TOKENS), borrowed]);
    text = text.slice(0, at) + added + text.slice(at + chance.of([0, 0, 1, 1, 4, 20, text.length]));
  }
  return text;
}

/** A real case that can be made any size, by a repeat or by nesting at one place in it. */
export function stretchable(chance: Chance, cases: readonly string[]) {
  const text = chance.of(cases);
  const at = chance.below(text.length + 1);
  const [head, tail] = [text.slice(0, at), chance.of([text.slice(at), text.slice(at), 'x'])];
  const own = text.slice(at, at + 1 + chance.below(16)) || ' ';
  const units = [chance.of(SPACES), chance.of(TOKENS), chance.of(TOKENS) + chance.of(TOKENS), own, own];
  const [open, close = ''] = chance.below(6) === 0 ? chance.of(BRACKETS).split(' ') : [chance.of(units)];
  const ofSize = (size: number) => head + open.repeat(size / open.length) + close.repeat(size / open.length) + tail;
  return { ofSize, shown: JSON.stringify([head.slice(-60), open, close, tail.slice(0, 30)]) };
}

const quoted = (line: string) => `'${line.replaceAll("'", "'\\''")}'`;

/** Each of these still runs the command inside it. */
const BASH = [
  ...['( % )', '{ %; }', 'echo "$( % )"', 'x=$( % )', 'cat <( % )', 'true && %', 'false || %', '% | cat', '% 2>&1'],
  ...['if true; then %; fi', 'if %; then :; fi', 'for i in 1; do %; done', 'while true; do %; break; done'],
  ...['case a in a) %;; esac', 'until %; do :; done', '{ %; } &\nwait', 'echo "${x:-$( % )}"', '# a\n%', 'time %'],
  ...['[[ -n $( % ) ]]', 'echo $(( $( % ) + 1 ))', 'a=(1 "$( % )")', 'cat <<< "$( % )"', '{ %; } > /dev/null'],
]
  .map((frame) => (line: string) => frame.replace('%', () => line))
  .concat(
    ['bash -c', 'eval', 'sudo sh -c', 'env A=1 bash -lc', 'timeout 5 sh -ec', 'echo a | xargs sh -c'].map(
      (start) => (line) => `${start} ${quoted(line)}`,
    ),
    (line) => `echo ${quoted(line)} | sh`,
    (line) => `f${line.length}() { ${line}; }; f${line.length}`,
    (line) => `{ bash <<'E${line.length}'\n${line}\nE${line.length}\n}`,
  );

const POWERSHELL = [
  ...['& { % }', '$x = $( % )', 'if ($true) { % }', 'try { % } catch {}', 'foreach ($i in 1) { % }', '% | Out-Null'],
  ...['1 | ForEach-Object { % }', 'Write-Host "a"; %', '<# a #> %', '@( % )', 'Invoke-Command -ScriptBlock { % }'],
]
  .map((frame) => (line: string) => frame.replace('%', () => line))
  .concat((line) => `Invoke-Expression '${line.replaceAll("'", "''")}'`);

/** The command inside a few of the shell's constructs. */
export function wrapped(chance: Chance, command: string, powershell: boolean) {
  const frames = Array.from({ length: 1 + chance.below(4) }, () => chance.of(powershell ? POWERSHELL : BASH));
  return frames.reduce((line, frame) => frame(line), command);
}
