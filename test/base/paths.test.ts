import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fullPath, isInside, joinPath, relativePath } from '../../src/base/paths.ts';

const steps = fc.array(fc.constantFrom('/a', '/ab', 'b', '/..', '/.', '/', '/..a', '/.b', '\\..'), { maxLength: 4 });
const text = steps.map((parts) => parts.join(''));

test("the short way for plain paths agrees with Node's", () => {
  fc.assert(
    fc.property(text, text, (start, rest) => {
      const [folder, file] = [`/${start}`, `/${start}${rest}`];
      const relative = path.relative(folder, file);
      expect(relativePath(folder, file)).toBe(relative);
      expect(joinPath(folder, rest)).toBe(path.join(folder, rest));
      expect(fullPath(start, rest)).toBe(path.resolve(start, rest));
      expect(isInside(folder, file)).toBe(relative.split('/')[0] !== '..');
    }),
    { seed: 1, numRuns: 2000 },
  );
});
