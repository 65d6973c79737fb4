import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TACK } from '../support/sandbox.ts';

// The bundler escapes everything but `String.raw` text. One such character doubles a chunk in memory and slows each event.
test('the chunks that a hook event loads are plain ASCII', () => {
  const folder = path.dirname(TACK);
  const chunks = fs.readdirSync(folder).filter((name) => /^hook(?:\.|-guards-|-shell-)/.test(name));
  expect(chunks.length).toBeGreaterThanOrEqual(3);
  expect(chunks.filter((name) => !isAscii(fs.readFileSync(path.join(folder, name))))).toEqual([]);
});
