import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadProgram } from '../../src/cli/program.ts';
import { callsIn, faultIn } from '../docs/parse.ts';
import { REPO } from '../support/index.ts';

const root = path.join(REPO, 'catalog');
const items = fs
  .readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(?:md|toml)$/.test(name))
  .map((name) => ({ name, text: fs.readFileSync(path.join(root, name), 'utf8') }));

test('every tack command, flag and choice that an item names exists', async () => {
  const program = await loadProgram();
  const calls = items.flatMap(({ name, text }) =>
    [...text.matchAll(/`(tack [^`\n]+)`|^(tack .+)/gm)]
      .flatMap(([, inline, line]) => callsIn(inline ?? line))
      .map((words) => ({ name, words, fault: faultIn(program, words) })),
  );
  expect(calls.length).toBeGreaterThan(50);
  expect(calls.filter(({ fault }) => fault)).toEqual([]);
});
