import { basename } from 'node:path';
import type { Host } from '../base/host.ts';
import type { FileChange, ToolAction } from '../harness/events.ts';
import { parsePatch, textAfter } from '../harness/file-changes.ts';
import { realPath, statOf } from '../safety/disk.ts';
import { analyzeForGuards } from '../safety/guard/judge.ts';
import { absolutePath, type Command, readOptions } from '../safety/shell/index.ts';
import { substitutionsOf } from '../safety/shell/substitutions.ts';
import { pathsOf, type TouchedFile, touchedFiles } from '../safety/shell/touched-files.ts';
import { type Change, currentText, fromFileChange, type Inspection } from './inspection.ts';
import { secretCopies } from './secrets/copies.ts';
import { printsCredential } from './secrets/credential-commands.ts';
import { Screen } from './secrets/screen.ts';

const ACTIONS = { delete: 'remove', move: 'remove', mode: 'mode', create: 'create' } as const;

export async function inspectShell(call: Extract<ToolAction, { kind: 'shell' }>, { host, originOf }: Inspection) {
  const analysis = analyzeForGuards(call.command, host, call.shell === 'powershell' ? 'powershell' : undefined);
  const { commands } = analysis;
  const touched = touchedFiles(commands, host);
  const patches = await Promise.all(
    commands
      .filter(({ name }) => /^(?:git|patch|apply_?patch)$/.test(name))
      .map((command) => changesByGitOrPatch(command, host)),
  );
  const screen = new Screen(commands);
  return {
    analysis,
    copies: secretCopies(touched, host, originOf),
    changes: [
      ...touched.filter(({ action }) => action !== 'read').map((file) => asChange(file, host)),
      ...patches.flat().flatMap(fromFileChange),
    ],
    reads: touched
      .filter(({ action, command }) => action === 'read' && screen.revealsInput(command))
      .map(({ path }) => path),
    shownCredentials: commands.filter((command) => printsCredential(command) && screen.showsOutput(command)),
  } satisfies Partial<Inspection>;
}

function asChange({ action, path, command, effect }: TouchedFile, host: Host): Change {
  const [source] =
    effect.sources?.length === 1 && effect.sources[0] ? pathsOf(effect.sources[0], command.cwd, host) : [];
  const text = () => (source ? currentText(source) : action === 'empty' ? '' : command.prints);
  return {
    path: realPath(path),
    action: ACTIONS[action as keyof typeof ACTIONS] ?? 'write',
    after: () => {
      if (action === 'edit') return afterSubstitutions(path, command);
      return text() === undefined ? undefined : (action === 'append' ? (currentText(path) ?? '') : '') + text();
    },
    added: () => text() ?? `${command.args.join(' ')}\n${command.stdin ?? ''}`,
  };
}

/** Known only if every step is plain text that the file holds: one that seems to find nothing may be a pattern. */
function afterSubstitutions(path: string, command: Command): string | undefined {
  const edits = substitutionsOf(command);
  const isPlain = edits.length > 0 && edits.every((edit) => edit !== undefined);
  return isPlain ? textAfter({ action: 'edit', path, edits }, currentText(path)) : undefined;
}

async function changesByGitOrPatch(command: Command, host: Host): Promise<FileChange[]> {
  const { name, words, stdin, redirects, remote, cwd } = command;
  const resolve = (file: string) => absolutePath(host, cwd, file) ?? file;
  if (remote !== undefined) return [];
  if (name.startsWith('apply')) return parsePatch(stdin ?? command.args[0] ?? '', resolve);
  const options = readOptions(words, '-C -c -p -i -b --branch --depth');
  const [verb, ...operands] = options.operands.map(({ text }) => text);
  if (name === 'git' && (verb === 'clone' || (verb === 'worktree' && operands[0] === 'add'))) {
    const folder = resolve(operands[1] ?? basename(operands[0] ?? '', '.git'));
    return statOf(folder) ? [] : [{ action: 'write', path: folder, content: '' }];
  }
  if (name === 'git' && (verb === 'mv' || (verb === 'rm' && !options.has('--cached')))) {
    return (verb === 'mv' ? operands.slice(0, -1) : operands).map((file) => ({
      action: 'delete',
      path: resolve(file),
    }));
  }
  if ((name === 'git' && verb !== 'apply') || options.has('--check --stat --dry-run -R --reverse')) return [];
  const file = options.value('-i')?.text ?? redirects.find(({ mode }) => mode === 'read')?.target.text ?? operands[0];
  return parseUnified(stdin ?? (file && currentText(resolve(file))) ?? '', resolve);
}

/** A unified diff differs from an `apply_patch` text in its file headers only. */
function parseUnified(diff: string, resolve: (file: string) => string): FileChange[] {
  const headers = /^--- (?:a\/)?([^\t\r\n]+)(?:\t.*)?\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+).*$/gm;
  const text = diff.replace(headers, (_, from: string, to: string) =>
    to === '/dev/null' ? `*** Delete File: ${from}` : `*** ${from === '/dev/null' ? 'Add' : 'Update'} File: ${to}`,
  );
  return parsePatch(text.trimEnd(), resolve);
}
