import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/index.ts';

const SRC = path.join(REPO, 'src');
// Every folder not named here is a feature.
const LAYERS = { base: 0, harness: 1, safety: 1, mcp: 3, tui: 3, web: 3, cli: 4 };
const FEATURE = 2;

const folderOf = (file: string) => path.relative(SRC, file).split(path.sep)[0];
const layerOf = (file: string) => LAYERS[folderOf(file)] ?? FEATURE;
const sources = fs
  .readdirSync(SRC, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => ({ file: path.join(SRC, name), name, text: fs.readFileSync(path.join(SRC, name), 'utf8') }));

test('imports point one way: front ends, features, harness and safety, base', () => {
  const upward = sources.flatMap(({ file, name, text }) =>
    [...text.matchAll(/(?:from |import\(|glob(?:<.*>)?\()'(\.[^']+)'/g)]
      .map(([, target]) => path.resolve(path.dirname(file), target))
      .filter((target) => target.startsWith(SRC) && layerOf(target) > layerOf(file))
      .map((target) => `${name} -> ${path.relative(SRC, target)}`),
  );
  expect(sources.length).toBeGreaterThan(100);
  expect(upward).toEqual([]);
});

/** Each built-in hook joins one feature to the engine, which finds it by its place and never names it. */
const partOf = (file: string) => (file.startsWith(path.join(SRC, 'hooks/builtin')) ? 'hooks/builtin' : folderOf(file));

test('features do not load each other in a circle', () => {
  const uses = new Map<string, Map<string, string>>();
  for (const { file, name, text } of sources) {
    const code = text.replace(/^import type [^;]+;|typeof import\(/gm, '');
    for (const [, target] of code.matchAll(/(?:from |import\()'(\.[^']+)'/g)) {
      const [from, to] = [file, path.resolve(path.dirname(file), target)].map(partOf);
      if (from !== to) uses.set(from, (uses.get(from) ?? new Map()).set(to, `${name} -> ${to}`));
    }
  }
  const circles = (part: string, trail: string[]): string[] =>
    [...(uses.get(part) ?? [])].flatMap(([next, how]) => {
      if (next === trail[0]) return `${how}, which leads back through ${trail.join(', ')}`;
      return trail.includes(next) ? [] : circles(next, [...trail, next]);
    });
  expect([...uses.keys()].flatMap((part) => circles(part, [part]))).toEqual([]);
});

test('the architecture page names every folder', () => {
  const page = fs.readFileSync(path.join(REPO, 'docs/architecture.md'), 'utf8');
  expect(
    [...new Set(sources.map(({ file }) => folderOf(file)))].filter((name) => !page.includes(`\`${name}\``)),
  ).toEqual([]);
});

test("only src/harness branches on a harness's name", () => {
  const named = /(?:[=!]== |case )'(?:claude|codex|gemini|cursor|opencode|qwen|copilot|codebuddy|kimi|openclaw|zed)'/;
  const found = sources.filter(({ file, text }) => folderOf(file) !== 'harness' && named.test(text));
  expect(found.map(({ name }) => name)).toEqual([]);
});
