import { UsageError } from '../../base/errors.ts';
import type { Host } from '../../base/host.ts';
import { resolvePath } from '../../base/paths.ts';

const isUrl = (text: string) => /^https?:\/\//i.test(text) && URL.canParse(text);

/** A webhook's path and query are often its only secret. */
export const describeTarget = (target: string) => (isUrl(target) ? `${new URL(target).origin}/…` : target);

/** Splits `kind:rest`. An address is of the kind `url`. */
export function splitTarget(target: string): [kind: string, rest: string] {
  if (isUrl(target)) return ['url', target];
  const [, kind = target, rest = ''] = /^(\w+):(.+)$/s.exec(target) ?? [];
  return [kind, rest];
}

function fileAt(host: Host, file: string): string {
  return `file:${resolvePath(
    host,
    file.replace(/^~(?=\/)/, () => host.home),
  )}`;
}

export function readDelivery(host: Host, target: string): string {
  const [kind, rest] = splitTarget(target);
  if (kind === 'file' && rest) return fileAt(host, rest);
  if (kind === 'url' ? rest : target === 'memory' || target === 'github') return target;
  throw new UsageError(`Cannot deliver to "${target}".`, {
    hint: 'Use memory, file:<path>, github, or an http(s) address.',
  });
}

export function readInput(host: Host, input: string): string {
  const [kind, rest] = splitTarget(input);
  if (kind === 'file' && rest) return fileAt(host, rest);
  if (rest && ['url', 'shell', 'github'].includes(kind)) return input;
  throw new UsageError(`Cannot read the input "${input}".`, {
    hint: 'Use file:<path>, shell:<command>, github:<path in the repository API>, or an http(s) address.',
  });
}
