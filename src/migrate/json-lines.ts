import { readText } from '../base/files.ts';
import { parsePlainJson } from '../base/json.ts';
import { isRecord } from '../base/schema.ts';

/** The records of a log that is appended to, where a line may have been cut short. */
export function recordsIn(file: string): Record<string, unknown>[] {
  return (readText(file) ?? '').split('\n').map(parsePlainJson).filter(isRecord);
}
