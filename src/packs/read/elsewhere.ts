import { textAt } from '../../harness/dialect-tools.ts';

/** A plugin that a marketplace lists and does not hold. It is added as a pack of its own. */
export interface Elsewhere {
  name: string;
  description: string;
  /** As `tack add` takes it. */
  source: string;
}

/** A marketplace entry's `source` object in our spelling, or why it cannot be fetched. */
export function sourceOf(entry: unknown): { source: string } | { reason: string } {
  const kind = textAt(entry, 'source');
  const [name, version] = [textAt(entry, 'package'), textAt(entry, 'version')];
  if (kind === 'npm' && name) {
    // The same name on the user's own registry could be anyone's package.
    if (textAt(entry, 'registry'))
      return { reason: `it is on a registry of its own; point npm at that and add npm:${name}` };
    return { source: `npm:${name}${version ? `@${version}` : ''}` };
  }
  const address = textAt(entry, 'repo', 'url');
  if (!address) return { reason: `its source (${kind ?? 'none'}) is not a git repository or an npm package` };
  const [ref = '', folder] = [textAt(entry, 'sha', 'ref'), textAt(entry, 'path')?.replace(/^\.(\/|$)/, '')];
  return { source: `${address}${ref || folder ? `#${ref}` : ''}${folder ? `:${folder}` : ''}` };
}
