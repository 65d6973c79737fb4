import type { FileChange, TextEdit } from './events.ts';

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): *(\S(?:.*\S)?)\s*$/;

/** The files that an `apply_patch` text changes. `resolve` makes a path absolute. */
export function parsePatch(patch: string, resolve: (file: string) => string): FileChange[] {
  const changes: FileChange[] = [];
  let hunk: TextEdit | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const change = changes.at(-1);
    // Inside an update, an indented header is an unchanged line of the file.
    const [, header, file = ''] = (hunk && line.startsWith(' ') ? undefined : HEADER.exec(line)) ?? [];
    if (header || line.startsWith('@@') || line.startsWith('*** ')) hunk = undefined;
    if (header === 'Add File') changes.push({ action: 'write', path: resolve(file), content: '' });
    else if (header === 'Update File') changes.push({ action: 'edit', path: resolve(file), edits: [] });
    else if (header === 'Delete File') changes.push({ action: 'delete', path: resolve(file) });
    else if (line.startsWith('*** End Patch')) break;
    else if (change?.action === 'write' && line.startsWith('+')) change.content += `${line.slice(1)}\n`;
    else if (change?.action === 'edit' && header) change.movedTo = resolve(file);
    else if (change?.action === 'edit' && /^([-+ ]|$)/.test(line)) {
      if (!hunk) change.edits.push({ before: '', after: '' });
      hunk = change.edits.at(-1) as TextEdit;
      if (!line.startsWith('+')) hunk.before += `${line.slice(1)}\n`;
      if (!line.startsWith('-')) hunk.after += `${line.slice(1)}\n`;
    }
  }
  return changes;
}

/** The file's text once the change is made, with LF line endings. `undefined` if it is deleted or an edit does not fit. */
export function textAfter(change: FileChange, current: string | undefined): string | undefined {
  const lf = (text: string) => text.replaceAll('\r\n', '\n');
  if (change.action !== 'edit') return change.action === 'write' ? lf(change.content) : undefined;
  let text = lf(current ?? '');
  for (const edit of change.edits) {
    const [before, after] = [lf(edit.before), lf(edit.after)];
    // A hunk ends in a line break even where the file does not.
    if (!text.includes(before) && `${text}\n`.endsWith(before)) text += '\n';
    if (before === '') text += after;
    else if (!text.includes(before)) return undefined;
    else text = edit.all ? text.replaceAll(before, () => after) : text.replace(before, () => after);
  }
  return text;
}

/** The lines that the change brings in. For a whole file, pass its `current` text to leave out lines it already has. */
export function addedLines(change: FileChange, current = ''): string[] {
  if (change.action === 'delete') return [];
  const edits = change.action === 'write' ? [{ before: current, after: change.content }] : change.edits;
  return edits.flatMap(({ before, after }) => {
    const old = new Set(before.split(/\r?\n/));
    return after.split(/\r?\n/).filter((line) => line !== '' && !old.has(line));
  });
}

/** Every path that the changes touch, move targets included. */
export function changedPaths(changes: readonly FileChange[]): string[] {
  return changes.flatMap((change) =>
    change.action === 'edit' && change.movedTo ? [change.path, change.movedTo] : [change.path],
  );
}
