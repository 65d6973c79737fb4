import { isInside } from '../../base/paths.ts';
import { realPath, statOf } from '../disk.ts';
import { type Command, readOptions, type Word } from '../shell/index.ts';
import { pathsOf, touchedFiles } from '../shell/touched-files.ts';
import type { Scene } from './types.ts';

/** Notes the content that a command puts somewhere else, so that the rest of the line may remove it here. */
export function noteBackups(command: Command, scene: Scene): void {
  const { name, args, cwd, remote, conditional } = command;
  if (remote !== undefined || conditional || cwd === undefined) return;
  const git = name === 'git' ? args.join(' ') : '';
  if (git.startsWith('stash pop')) scene.kept.clear();
  const root =
    /^diff(?: HEAD)?$/.test(git) && copiesOf(command, scene).length > 0 && scene.trees.repositoryOf(cwd)?.root;
  if (root) scene.trees.patched.set(root, git === 'diff' ? 'unstaged' : 'all');
  const isInTree = git.startsWith('mv') || copiesOf(command, scene).some((copy) => isInside(scene.project, copy));
  for (const file of savedBy(command, scene)) scene.kept.set(realPath(file), isInTree ? 'in tree' : 'away');
}

function savedBy(command: Command, scene: Scene): string[] {
  const { operands, has } = readOptions(command.words, '-m --message');
  const paths = (words: Word[]) => words.flatMap((word) => pathsOf(word, command.cwd, scene.host));
  const files = (words: Word[]) => paths(words).filter((file) => statOf(file)?.isFile());
  if (command.name === 'git') {
    const [verb, second] = operands.map(({ text }) => text);
    if (verb === 'mv' && !has('-n --dry-run -k')) return paths(operands.slice(1, -1));
    // A stash leaves untracked files where they are, so a folder is not wholly in it.
    const isPlain = !has('-p --patch -k --keep-index -S --staged');
    return verb === 'stash' && second === 'push' && isPlain ? files(operands.slice(2)) : [];
  }
  if (copiesOf(command, scene).length === 0) return [];
  if (command.name === 'cat') return files(operands);
  if (has('-t --target-directory -u --update -i -s -l')) return [];
  return (command.name === 'mv' || has('-r -R -a --recursive --archive') ? paths : files)(operands.slice(0, -1));
}

/** The files that it writes to. None if the line goes on to delete one. */
function copiesOf(command: Command, { commands, host }: Scene): string[] {
  const redirects = /^(?:cp|mv)$/.test(command.name) ? [] : command.redirects.filter(({ errors }) => !errors);
  const copies = touchedFiles([{ ...command, redirects }], host).flatMap(({ action, path }) =>
    action === 'write' || action === 'append' ? path : [],
  );
  const later = touchedFiles(commands.slice(commands.indexOf(command) + 1), host);
  const isRemoved = (copy: string) => later.some(({ action, path }) => action === 'delete' && isInside(path, copy));
  return copies.some(isRemoved) ? [] : copies;
}
