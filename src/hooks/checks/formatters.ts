import path from 'node:path';
import { readText } from '../../base/files.ts';
import { upFrom } from '../../base/paths.ts';
import { formattedByBlack } from '../../safety/python-scope.ts';
import type { Tool } from './toolchain.ts';

export interface Formatter extends Tool {
  /** To rewrite files. One that makes others beside them cannot in its sandbox, so it gets each as a filter. */
  args?: string[];
  /** To format standard input as if it were the file. */
  filterArgs(file: string, cwd: string): string[];
}

const withEndings = (name: string, endings: string) => endings.split(' ').map((ending) => `${name}.${ending}`);

/** Where one folder has chosen two, the first wins. */
export const FORMATTERS: Formatter[] = [
  {
    program: 'biome',
    files: /\.(?:[cm]?[jt]sx?|jsonc?|css|graphql)$/,
    markers: ['biome.json', 'biome.jsonc'],
    args: ['format', '--write', '--no-errors-on-unmatched'],
    filterArgs: (file) => ['format', `--stdin-file-path=${file}`],
  },
  {
    program: 'prettier',
    files: /\.(?:[cm]?[jt]sx?|jsonc?|css|scss|less|vue|svelte|astro|html|graphql|mdx?|ya?ml)$/,
    markers: [
      '.prettierrc',
      ...withEndings('.prettierrc', 'json json5 yaml yml toml js cjs mjs ts'),
      ...withEndings('prettier.config', 'js cjs mjs ts'),
      'package.json#"prettier"',
    ],
    args: ['--write', '--ignore-unknown'],
    filterArgs: (file) => ['--stdin-filepath', file],
  },
  {
    program: 'deno',
    files: /\.[cm]?[jt]sx?$/,
    markers: ['deno.json', 'deno.jsonc'],
    args: ['fmt'],
    filterArgs: (file) => ['fmt', '--ext', path.extname(file).slice(1), '-'],
  },
  {
    program: 'black',
    files: /\.pyi?$/,
    markers: ['pyproject.toml#[tool.black'],
    args: ['--quiet'],
    filterArgs: (file) => ['--quiet', '--stdin-filename', file, '-'],
    covers: (folder, files) => formattedByBlack(folder, files),
  },
  {
    program: 'ruff',
    files: /\.pyi?$/,
    markers: ['ruff.toml', '.ruff.toml', 'pyproject.toml#[tool.ruff', 'pyproject.toml#"ruff'],
    args: ['format', '--force-exclude', '--no-cache'],
    filterArgs: (file) => ['format', '--force-exclude', '--no-cache', '--stdin-filename', file],
  },
  { program: 'gofmt', files: /\.go$/, markers: ['go.mod'], filterArgs: () => [] },
  // Given a path, rustfmt also rewrites every module that the file declares.
  {
    program: 'rustfmt',
    files: /\.rs$/,
    markers: ['Cargo.toml'],
    filterArgs: (_, cwd) => ['--edition', rustEdition(cwd)],
  },
  // Outside CI it keeps analytics in the home folder, and fails where it cannot.
  {
    program: 'dart',
    files: /\.dart$/,
    markers: ['pubspec.yaml'],
    args: ['format'],
    filterArgs: (file) => ['format', '--stdin-name', file],
    env: { CI: 'true' },
  },
  {
    program: 'clang-format',
    files: /\.(?:c|cc|cpp|h|hpp)$/,
    markers: ['.clang-format'],
    filterArgs: (file) => [`--assume-filename=${file}`],
  },
];

/** A member of a workspace may take its edition from the manifest above. */
function rustEdition(cwd: string): string {
  const manifests = [...upFrom(cwd)].map((folder) => readText(path.join(folder, 'Cargo.toml')) ?? '');
  return /^\s*edition\s*=\s*["'](\d+)/m.exec(manifests.join('\n'))?.[1] ?? '2015';
}
