import path from 'node:path';
import { NATIVE_PLACES } from '../../harness/native/places.ts';
import type { Site } from '../../install/site.ts';

/** Code, in which nothing is an import; an import on a line of its own; one within a sentence. */
const CODE_OR_IMPORT = /^```[\s\S]*?^```|`[^`\n]*`|^[ \t]*(?:[-*] +)?@(\S+)[ \t]*(?:\r?\n|$)|(?<!\S)@(\S*\w)/gm;

/**
 * A text without its `@file` imports of instruction files. Each of those is copied in its own right, and may be where
 * this text is installed, so an import would bring it twice or go in a circle.
 */
export function withoutInstructionImports(text: string, origin: string, { root, scope, host }: Site): string {
  const files = NATIVE_PLACES[scope].instructions.map((name) => path.join(root, name));
  const isCopied = (name: string) =>
    files.includes(
      path.resolve(
        root,
        path.dirname(origin),
        name.replace(/^~(?=\/)/, () => host.home),
      ),
    );
  return text.replace(CODE_OR_IMPORT, (found, alone?: string, within?: string) => {
    const name = alone ?? within;
    return name && isCopied(name) ? (within ?? '') : found;
  });
}
