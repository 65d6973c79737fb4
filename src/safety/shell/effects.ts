import { globbed } from './expand.ts';
import { type Options, readOptions } from './options.ts';
import { literal, printedBy } from './scope.ts';
import type { Command, Word } from './types.ts';

export interface FileEffect {
  /**
   * `write` replaces the content, `edit` changes it in place, `empty` cuts it short, `move` takes the file away from
   * this path, `create` makes it if it is missing, and `mode` changes permissions or owner.
   */
  action: 'read' | 'write' | 'append' | 'edit' | 'empty' | 'delete' | 'move' | 'create' | 'mode';
  /** Relative to the command's folder. */
  target: Word;
  recursive?: boolean;
  /** What is copied or moved to the target, which may be a folder that receives it. */
  sources?: Word[];
  /** For `rsync --delete`: the folder whose files stay. */
  mirrors?: Word;
}

type Reader = (options: Options, command: Command) => FileEffect[];

const all = (action: FileEffect['action'], targets: Word[], recursive = false) =>
  targets.map((target) => ({ action, target, recursive }));

const afterPattern = ({ has, operands }: Options, given: string) => operands.slice(has(given) ? 0 : 1);

function transfer(options: Options, { name }: Command): FileEffect[] {
  const folder = options.value('-t --target-directory');
  const target = folder ?? options.operands.at(-1);
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  if (!target || sources.length === 0) return [];
  const keeps =
    options.has('-n --no-clobber -b --backup --ignore-existing') || (name === 'ln' && !options.has('-f --force'));
  const taken = name !== 'mv' ? [] : all(target.text === '/dev/null' ? 'delete' : 'move', sources, true);
  return [...taken, { action: keeps ? 'create' : 'write', target, sources }];
}

function rsync(options: Options, command: Command): FileEffect[] {
  if (options.has('-n --dry-run --list-only')) return [];
  const target = options.operands.at(-1);
  const source = options.operands.at(-2);
  const deletes = [...options.flags.keys()].some((flag) => flag.startsWith('--del'));
  if (!deletes || !target || !source) return transfer(options, command);
  const inside = /\/\.?$|^\.$/.test(source.text) ? '' : `/${source.text.split('/').at(-1)}`;
  return [{ action: 'delete', target: { ...target, text: target.text + inside }, recursive: true, mirrors: source }];
}

const output = (flags: string) => (options: Options) => all('write', options.values(flags));

const uploads = (words: Word[]) =>
  all('read', words.flatMap(({ text }) => /^(?:\w+=)?@(.+)/.exec(text)?.slice(1) ?? []).map(literal));

/** Programs, their options that take a value, and what they do with the rest. */
const PROGRAMS: [names: string, valued: string, Reader][] = [
  ['rm grm unlink srm wipe', '', (o) => all('delete', o.operands, o.has('-r -R --recursive'))],
  ['shred', '-n -s', (o) => all('delete', o.operands)],
  [
    'rimraf del del-cli premove rmrf',
    '',
    (o) =>
      o.has('-d --dry-run')
        ? []
        : all(
            'delete',
            o.operands.filter(({ text }) => text[0] !== '!').map((word) => (word.resolved ? globbed(word.text) : word)),
            true,
          ),
  ],
  ['trash trash-put', '', (o) => all('move', o.operands, true)],
  ['find', '', (_, command) => (command.args.includes('-delete') ? all('delete', [printedBy(command, '{}')]) : [])],
  ['cp gcp mv ln install', '-t --target-directory -S -m -o -g', transfer],
  ['rsync', '-e --rsh --exclude --include --exclude-from --filter -f --chmod', rsync],
  [
    'robocopy',
    '',
    ({ operands: [mirrors, target] }, { args }) =>
      target && args.some((arg) => /^\/(?:mir|purge)$/i.test(arg))
        ? [{ action: 'delete', target, recursive: true, mirrors }]
        : [],
  ],
  ['scp', '-i -P -o -F -J', (o, command) => [...all('read', o.operands.slice(0, -1)), ...transfer(o, command)]],
  ['tee sponge', '', (o) => all(o.has('-a --append') ? 'append' : 'write', o.operands)],
  [
    'truncate',
    '-s --size -r',
    (o) => all(/^[+>]|^[1-9]\d*[KMG]/i.test(o.value('-s --size')?.text ?? '') ? 'write' : 'empty', o.operands),
  ],
  ['touch mkdir', '-m -d -t -r', (o) => all('create', o.operands)],
  [
    'chmod chown chgrp',
    '',
    (o, { args }) =>
      all('mode', o.operands.slice(args.some((arg) => /^-[rwx]+$/.test(arg)) ? 0 : 1), o.has('-R --recursive')),
  ],
  [
    'dd dcfldd',
    '',
    (o) =>
      o.operands.flatMap((word) =>
        /^[io]f=/.test(word.text)
          ? all(word.text[0] === 'i' ? 'read' : 'write', [{ ...word, text: word.text.slice(3) }])
          : [],
      ),
  ],
  [
    'sed gsed',
    '-e --expression -f --file',
    (o) => {
      const given = { ...o, operands: o.operands.filter(({ text }) => text !== '') };
      const empties = /^(?:1,\$)?d$/.test((o.value('-e') ?? given.operands[0])?.text ?? '');
      return all(
        o.has('-i --in-place') ? (empties ? 'empty' : 'edit') : 'read',
        afterPattern(given, '-e --expression -f --file'),
      );
    },
  ],
  ['perl ruby', '-e -E -M', (o) => (o.has('-i') ? all('edit', o.operands) : [])],
  ['sd', '', (o) => all('edit', o.operands.slice(2))],
  ['patch ed ex vi vim nano', '-p -i -d -c', (o) => all('edit', o.operands.slice(0, 1))],
  ['awk gawk jq yq', '-F -v -f --arg', (o) => all(o.has('-i --inplace') ? 'edit' : 'read', afterPattern(o, '-f'))],
  [
    'grep egrep fgrep rg ag ack',
    '-e --regexp -f -A -B -C -m -g --glob -t --type --include --exclude',
    (o) => all('read', afterPattern(o, '-e --regexp -f --files')),
  ],
  ['head tail', '-n -c', (o) => all('read', o.operands)],
  ['cut', '-d -f -c -b', (o) => all('read', o.operands)],
  ['sort', '-o -k -t', (o) => [...all('read', o.operands), ...all('edit', o.values('-o'))]],
  [
    'cat bat batcat tac nl less more strings xxd od hexdump base64 diff uniq paste column rev fold json.tool',
    '',
    (o) => all('read', o.operands),
  ],
  [
    'curl',
    '-o --output -T --upload-file -d --data --data-binary -F --form -H -X',
    (o) => [
      ...output('-o --output')(o),
      ...all('read', o.values('-T --upload-file')),
      ...uploads(o.values('-d --data --data-binary -F --form')),
    ],
  ],
  [
    'tar gtar',
    '-f --file',
    (o, { args }) =>
      o.has('--remove-files') ? all(args.includes('/dev/null') ? 'delete' : 'move', o.operands, true) : [],
  ],
  ['git', '-C -c', (o) => (o.has('--no-index') ? all('read', o.operands.slice(1)) : [])],
  ['wget', '-O --output-document', output('-O --output-document')],
  ['ssh-keygen', '-f -t -b -C -N', (o) => (o.has('-l -y -R -F -p -e -Y') ? [] : output('-f')(o))],
];

const STREAM = /^(?:-|\/dev\/(?:null|zero|u?random|std(?:in|out|err)|tty|fd\/\d+|(?:tcp|udp)\/.*))$/;

/** What one command does to files, by its redirects and its arguments. The disk is not consulted. */
export function fileEffects(command: Command): FileEffect[] {
  const [, valued, read] = PROGRAMS.find(([names]) => command.name && ` ${names} `.includes(` ${command.name} `)) ?? [];
  const own = read && !command.args.includes('--help') ? read(readOptions(command.words, valued), command) : [];
  const redirected = command.redirects.map(({ mode, target }) => ({ action: mode, target }));
  return [...own, ...redirected].filter(({ target }) => target.text !== '' && !STREAM.test(target.text));
}
