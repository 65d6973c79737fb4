import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { parseItem } from '../../src/catalog/parse.ts';
import { allSections } from '../../src/cli/config-sections.ts';
import { loadProgram } from '../../src/cli/program.ts';
import { REPO, sandbox } from '../support/index.ts';
import { pages, shellLines } from './pages.ts';
import { callsIn, faultIn } from './parse.ts';

const program = await loadProgram();
const faultsIn = (line: string) => callsIn(line).flatMap((words) => faultIn(program, words) ?? []);

test('every link leads to a file, and to its heading', () => {
  const broken = pages.flatMap(({ name, links }) =>
    links
      .filter((link) => !/^https?:/.test(link))
      .filter((link) => {
        const [file, anchor] = link.split('#');
        const target = file ? path.join(path.dirname(name), file) : name;
        const page = pages.find((other) => other.name === target);
        return !fs.existsSync(path.join(REPO, target)) || (anchor && !page?.anchors.includes(anchor));
      })
      .map((link) => `${name}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('every page is linked from another', () => {
  const linked = pages.flatMap(({ name, links }) =>
    links.map((link) => path.join(path.dirname(name), link.split('#')[0])),
  );
  expect(pages.map(({ name }) => name).filter((name) => name.startsWith('docs') && !linked.includes(name))).toEqual([]);
});

test('every path of this repository that a page names exists', () => {
  const missing = pages.flatMap(({ name, code }) =>
    code
      .filter((text) => /^(?:test|bench|catalog|schema|src\/(?:base|cli|harness|hooks))\/[\w./-]*$/.test(text))
      .filter((file) => !['', '.ts'].some((ending) => fs.existsSync(path.join(REPO, file + ending))))
      .map((file) => `${name}: ${file}`),
  );
  expect(missing).toEqual([]);
});

test('the check of command lines finds what is wrong', () => {
  const wrong = [
    'tack nope',
    'A=1 tack runs nope',
    'cd x && tack log --nope',
    'tack scan --format pdf',
    'tack log -n x',
  ];
  for (const line of wrong) expect(faultsIn(line), line).toHaveLength(1);
  expect(faultsIn('tack runs resume <id> ["<message>"] [--wait] | tack scan --output=a')).toEqual([]);
});

test("every `tack` line in the docs and in the catalog's items fits the command definitions", () => {
  const items = fs.readdirSync(path.join(REPO, 'catalog'), { recursive: true }).filter((name) => /\.md$/.test(name));
  const lines = [
    ...pages.flatMap((page) => [...shellLines(page), ...page.code].map((line) => [page.name, line])),
    ...pages.flatMap(({ name, blocks }) =>
      blocks('yaml').flatMap((block) => block.split('\n').map((line) => [name, line])),
    ),
    ...items.flatMap((name) =>
      [...fs.readFileSync(path.join(REPO, 'catalog', name), 'utf8').matchAll(/(?:^|`)(tack [^`#\n]+)/gm)].map(
        ([, line]) => [name, line],
      ),
    ),
  ].filter(([, line]) => callsIn(line).length > 0);
  expect(lines.length).toBeGreaterThan(500);
  expect(lines.flatMap(([name, line]) => faultsIn(line).map((fault) => `${name}: ${line}: ${fault}`))).toEqual([]);
});

const samples = pages.flatMap(({ name, blocks }) =>
  blocks('toml').map((text, i) => [`${name}, sample ${i + 1}`, text]),
);
const tables = Object.fromEntries(allSections.map(({ key, schema }) => [key, z.optional(schema)]));

test.each(samples)('%s is valid', (name, text) => {
  const data = parse(text);
  if ('tasks' in data) {
    const box = sandbox({ files: { '.tack/eval.toml': text, 'test/a.js': '' } });
    return expect(box.json(['eval', '--dry-run']).error?.message ?? '').not.toContain('eval.toml');
  }
  if ('description' in data) return expect(parseItem('mcp', text, 'sample.toml', name).kind).toBe('mcp');
  expect(z.strictObject({ version: z.optional(z.number()), ...tables }).safeParse(data).error?.issues).toBeUndefined();
});

test('every JSON sample parses', () => {
  for (const { name, blocks } of pages)
    for (const text of blocks('json')) expect(() => JSON.parse(text), name).not.toThrow();
});
