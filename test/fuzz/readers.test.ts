import { expect, test } from 'vitest';
import { mutated } from './inputs.ts';
import { READERS } from './readers.ts';
import { chanceFor, Faults, SCALE } from './run.ts';

test.each(Object.keys(READERS))('%s: any input is read or refused', { timeout: SCALE * 240_000 }, async (name) => {
  const [cases, read] = READERS[name];
  const [chance, faults] = [chanceFor(name), new Faults()];
  for (let i = 0; i < 60 * SCALE; i++) await faults.try(read, mutated(chance, cases));
  for (let i = 0; i < 6 * SCALE; i++) await faults.tryLong(read, chance, cases);
  expect([...faults.found]).toEqual([]);
});
