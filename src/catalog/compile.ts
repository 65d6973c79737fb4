import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { TackError } from '../base/errors.ts';
import { packagePath, toPosix } from '../base/paths.ts';
import { validate } from '../base/schema.ts';
import { parseToml } from '../base/toml.ts';
import { COMPILED_CATALOG } from './catalog.ts';
import { BUILT_IN } from './item.ts';
import { readItemFolder } from './read-folder.ts';
import { compileIndex } from './search/item-index.ts';

const selectors = z.array(z.string());
const profilesFile = z.strictObject({
  profiles: z.record(
    z.string(),
    z.strictObject({ description: z.string(), include: selectors, stackSkillChars: z.optional(z.number()) }),
  ),
  aliases: z.record(z.string(), selectors),
});

/** Validates the built-in catalog at build time and stores it as one file, so that no command parses it again. */
export function compileCatalog(): void {
  const root = packagePath('catalog');
  const { items, problems } = readItemFolder(root, BUILT_IN);
  if (problems.length > 0) throw new TackError(problems.join('\n'));
  const file = path.join(root, 'profiles.toml');
  const catalog = {
    ...validate(profilesFile, parseToml(fs.readFileSync(file, 'utf8'), file), file),
    items: items.map(({ triggers: _, ...item }) => ({ ...item, file: toPosix(path.relative(root, item.file)) })),
    problems,
  };
  const lines = [catalog, ...items.map(({ triggers }) => triggers)].map((value) => `${JSON.stringify(value)}\n`);
  fs.writeFileSync(packagePath(COMPILED_CATALOG), lines.join(''));
  compileIndex(items);
}
