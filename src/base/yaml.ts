import { type DocumentOptions, type ParseOptions, parseDocument } from 'yaml';
import { errorMessage } from './errors.ts';

/** The document and its data, or else what is wrong with it. */
export function readYaml(text: string, options: ParseOptions & DocumentOptions = {}) {
  const document = parseDocument(text, { logLevel: 'error', ...options });
  const [error] = document.errors;
  const failed = (message: string, line = 1) => ({
    document,
    data: undefined,
    problem: { line, reason: message.replace(/ at line \d+.*|\n.*/s, '') },
  });
  if (error) return failed(error.message, error.linePos?.[0].line);
  try {
    // An alias fails only here: one without an anchor, as in `globs: *.ts`, too many of them, or one inside itself.
    const data: unknown = document.toJS();
    if (text.includes('*')) JSON.stringify(data);
    return { document, data, problem: undefined };
  } catch (thrown) {
    const alias = /Unresolved alias.*?: (.*)/.exec(errorMessage(thrown))?.[1];
    const at = alias === undefined ? 0 : Math.max(0, text.indexOf(`*${alias}`));
    return failed(errorMessage(thrown), text.slice(0, at).split('\n').length);
  }
}
