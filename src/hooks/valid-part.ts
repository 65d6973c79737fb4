import { type ConfigFile, type ConfigSection, sectionOf } from '../base/config/config.ts';
import { isRecord, validate } from '../base/schema.ts';

/** A section without its mistakes, the first of which is reported: one misspelt rule must not switch off the others. */
export function validPart<T>(
  file: ConfigFile,
  section: ConfigSection<T>,
  warn: (problem: unknown) => void,
): T | undefined {
  try {
    return sectionOf(file, section);
  } catch (error) {
    warn(error);
  }
  const table = file.tables[section.key];
  const read = (part: unknown) => {
    try {
      return validate(section.schema, part, file.path);
    } catch {
      return undefined;
    }
  };
  const isValid = (key: string, value: unknown) => read({ [key]: value }) !== undefined;
  const entries = Object.entries(isRecord(table) ? table : {})
    .map(([key, value]) => [key, Array.isArray(value) ? value.filter((item) => isValid(key, [item])) : value] as const)
    .filter(([key, value]) => isValid(key, value));
  return read(Object.fromEntries(entries));
}
