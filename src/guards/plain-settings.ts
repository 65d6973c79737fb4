// Looks into a `.env` that would show nothing but settings such as a port or a feature flag.
import { statOf } from '../safety/disk.ts';
import { findSecrets } from '../safety/secrets.ts';
import { type Command, readOptions } from '../safety/shell/index.ts';
import { touchedFiles } from '../safety/shell/touched-files.ts';
import type { Inspection } from './inspection.ts';

const SECRET_NAME = /key|secret|token|pass|pwd|auth|cred|salt|private|dsn|sign|cert|session|cookie|webhook|pin\b/i;
const PLAIN_VALUE =
  /^(?:[\d.]{0,15}|[a-z][a-z_ ,./-]{0,40}\d{0,3}|[\w+]+:\/\/(?:\w*:?[a-z_]{0,12}@(?=localhost|127\.|\w+[:/]))?[\w.-]*(?::\d+)?[a-z/_.-]{0,40}\d?|(?:file|sqlite):[\w./]+)$/i;
const MADE_UP =
  /^(?:|true|false|\d{1,4}[smhd]?|postgres|password|secret)$|(?:^|[_-])(?:dev|test|local|dummy|change-?me)(?:[_-][a-z_-]*)?$/i;

function isPlain(line: string): boolean {
  const [, name, value = ''] = /^[\s#]*(?:export\s+)?([\w.]+)\s*=\s*["']?(.*?)["']?\s*$/.exec(line) ?? [];
  if (name === undefined) return /^\s*(?:#[a-z ,.()-]*)?\s*$/i.test(line);
  return findSecrets(line).length === 0 && (SECRET_NAME.test(name) ? MADE_UP : PLAIN_VALUE).test(value);
}

/** The lines that a search for plain names could print. `undefined` for any other way of reading. */
function linesFound({ name, words }: Command, lines: string[]): string[] | undefined {
  const { flags, values, operands } = readOptions(words, '-e --regexp -m');
  const given = values('-e --regexp');
  const patterns = given.length > 0 ? given : operands.slice(0, 1);
  const isSimple = [...flags.keys()].every((flag) => /^(?:-[eEFinhHwmsr]|--(?:regexp|color|hidden))$/.test(flag));
  const choices = patterns.flatMap(({ text, resolved }) => (resolved ? text.split(/\\?\|/) : ['']));
  const names = choices.map((choice) => /^\^?(?:\w*\\?\()?(\w{2,})(?:\\?\)\w*)?=?$/.exec(choice)?.[1]?.toLowerCase());
  if (!/^(?:[ef]?grep|rg)$/.test(name) || !isSimple || names.length === 0 || names.includes(undefined))
    return undefined;
  return lines.filter((line) => names.some((one) => line.toLowerCase().includes(one ?? '')));
}

/** A search that finds only plain settings, or a file of such settings that the agent wrote itself. */
export function showsNoSecret(file: string, text: string, { analysis, host, authorship }: Inspection): boolean {
  if (!/\.env\b[^\\/]*$/.test(file) || (text === '' && statOf(file)?.size !== 0)) return false;
  const lines = text.split(/\r?\n/);
  if (authorship(file) === 'made' && lines.every(isPlain)) return true;
  const touched = touchedFiles(analysis.commands, host).filter(({ path }) => path === file);
  const readers = touched.filter(({ action }) => action === 'read');
  const isFilledFirst = touched.some(({ action }) => action === 'write');
  return (
    readers.length > 0 && !isFilledFirst && readers.every(({ command }) => linesFound(command, lines)?.every(isPlain))
  );
}
