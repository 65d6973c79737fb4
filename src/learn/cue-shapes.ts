import * as is from '../base/shape.ts';
import type { Cue, CueOf, Pattern } from './instinct.ts';

const words: is.Shape<string[]> = (value): value is string[] => is.strings(value) && value.length > 0;
const pattern = is.record<Pattern>({ words, dir: is.optionalString, open: is.optionalBoolean });

export const isFixCue = is.record<CueOf<'fix'>>({
  kind: is.oneOf('fix'),
  fails: pattern,
  works: pattern,
  disproved: is.optionalBoolean,
});
export const isPairCue = is.record<CueOf<'pair'>>({ kind: is.oneOf('pair'), file: is.string, partner: is.string });

export const isCue: is.Shape<Cue> = is.either(
  isFixCue,
  isPairCue,
  is.record<CueOf<'sequence'>>({ kind: is.oneOf('sequence'), steps: words }),
  is.record<CueOf<'preference'>>({ kind: is.oneOf('preference'), prefer: is.optionalString, avoid: is.optionalString }),
);
