import { parse, TomlError } from 'smol-toml';
import { TackError } from './errors.ts';
import { syntaxHint } from './words.ts';

export function parseToml(text: string, file: string): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    if (text.split('\n')[error.line - 1]?.startsWith('<<<<<<<')) {
      throw new TackError(`${file}:${error.line}: it has a merge conflict`, { hint: 'Settle it and try again.' });
    }
    // The rest of the message quotes the file, which may hold a secret.
    const reason = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new TackError(`${file}:${error.line}: not valid TOML: ${reason}`, {
      hint: syntaxHint(text, error.line),
      cause: error,
    });
  }
}
