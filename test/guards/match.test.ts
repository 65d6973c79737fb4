import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasToken } from '../../src/safety/guard/match.ts';

const text = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 6 });

test("a star in a rule's token stands for any characters, and letter case is ignored", () => {
  const property = fc.property(text('abB:*'), text('aAb:'), (token, arg) => {
    expect(hasToken(token, [arg])).toBe(new RegExp(`^${token.replaceAll('*', '.*')}$`, 'i').test(arg));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
