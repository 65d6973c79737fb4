import * as z from 'zod/mini';
import { UsageError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { validate } from '../base/schema.ts';
import { checkVersion } from '../base/stored.ts';
import { parseToml } from '../base/toml.ts';

const VERSION = 1;
export const DEFAULT_FILE = '.tack/eval.toml';
export const LIMITS = { k: 100, trials: 1000, retries: 10, all: 10_000 };

const EXAMPLE = `version = 1
k = 3

[[tasks]]
name = "slugify"
prompt = "Make slugify() in src/text.js drop accents."
check = "npm test"
restore = ["test"]`;

const text = () => z.string().check(z.trim(), z.minLength(1));
const texts = () => z.optional(z.array(text()));
const whole = (least: number, most: number) => z.optional(z.int().check(z.gte(least), z.lte(most)));
const positive = () => z.optional(z.number().check(z.gt(0)));

const task = z.strictObject({
  name: text(),
  prompt: text(),
  check: z.union([text(), z.array(text()).check(z.minLength(1))], 'give a command, or a list of commands'),
  restore: texts(),
  from: z.optional(text()),
});

const variant = z.strictObject({
  name: text(),
  harness: z.optional(text()),
  model: z.optional(text()),
  profile: z.optional(text()),
  with: texts(),
  without: texts(),
});

const schema = z.strictObject({
  version: z.optional(z.literal(VERSION)),
  k: whole(1, LIMITS.k),
  trials: whole(1, LIMITS.trials),
  retries: whole(0, LIMITS.retries),
  max_minutes: positive(),
  check_minutes: positive(),
  allow: texts(),
  tasks: z.array(task).check(z.minLength(1)),
  variants: z.optional(z.array(variant)),
});

export type EvalFile = z.infer<typeof schema>;

export function readEvalFile(file: string): EvalFile {
  const source = readText(file);
  if (source === undefined)
    throw new UsageError(`There is no file ${file}.`, { hint: `Write one like this:\n\n${EXAMPLE}` });
  const tables = parseToml(source.replaceAll('\r\n', '\n'), file);
  checkVersion(file, tables.version ?? VERSION, VERSION);
  const parsed = validate(schema, tables, file, `Correct it. A whole file looks like this:\n\n${EXAMPLE}`);
  for (const [kind, all = []] of [
    ['tasks', parsed.tasks],
    ['variants', parsed.variants],
  ] as const) {
    const twice = all.find(({ name }, i) => all.findIndex((other) => other.name === name) < i);
    if (twice) throw new UsageError(`${file}: two ${kind} are named "${twice.name}".`, { hint: 'Rename one.' });
  }
  return parsed;
}
