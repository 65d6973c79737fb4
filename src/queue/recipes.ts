import path from 'node:path';
import * as z from 'zod/mini';
import { UsageError } from '../base/errors.ts';
import { listFolder, readText } from '../base/files.ts';
import { packagePath } from '../base/paths.ts';
import { validate } from '../base/schema.ts';
import { parseToml } from '../base/toml.ts';

const words = () => z._default(z.array(z.string()), []);

const schema = z.strictObject({
  version: z.literal(1),
  description: z.string(),
  /** The flags that the user must give. */
  needs: z._default(z.array(z.enum(['input', 'github', 'author'])), []),
  when: z.string(),
  /** With these it can be a route too. As a schedule, it then looks through the open pull requests. */
  events: words(),
  inputs: words(),
  deliver: words(),
  prompt: z.string(),
});

export type Recipe = z.infer<typeof schema> & { name: string };

export function listRecipes(): Recipe[] {
  const folder = packagePath('catalog/recipes');
  return listFolder(folder)
    .filter(({ name }) => /^[^.].*\.toml$/.test(name))
    .map(({ name }) => {
      const file = path.join(folder, name);
      return {
        name: path.basename(name, '.toml'),
        ...validate(schema, parseToml(readText(file)?.replaceAll('\r\n', '\n') ?? '', file), file),
      };
    });
}

export function findRecipe(name: string): Recipe {
  const recipes = listRecipes();
  const recipe = recipes.find((each) => each.name === name.toLowerCase());
  if (recipe) return recipe;
  throw new UsageError(`There is no recipe "${name}".`, {
    hint: `There are ${recipes.map((each) => each.name).join(', ')}.`,
  });
}
