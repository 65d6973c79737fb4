import fs from 'node:fs';
import path from 'node:path';
import { readText, writeAtomic } from '../../base/files.ts';
import { upFrom } from '../../base/paths.ts';
import type { Verdict } from '../../harness/events.ts';
import type { HookContext } from '../hook.ts';
import { changedFiles, changedSoFar } from './changed-files.ts';
import { type Job, planJobs, relativeFiles, runTool, shown, type Tool } from './toolchain.ts';

interface Formatter extends Tool {
  /** Left out, each file goes through standard input. */
  args?: string[];
}

const TIMEOUT_MS = 60_000;
const withEndings = (name: string, endings: string) => endings.split(' ').map((ending) => `${name}.${ending}`);

/** Where one folder has chosen two, the first wins. */
const FORMATTERS: Formatter[] = [
  {
    program: 'biome',
    files: /\.(?:[cm]?[jt]sx?|jsonc?|css|graphql)$/,
    markers: ['biome.json', 'biome.jsonc'],
    args: ['format', '--write', '--no-errors-on-unmatched'],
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
  },
  { program: 'deno', files: /\.[cm]?[jt]sx?$/, markers: ['deno.json', 'deno.jsonc'], args: ['fmt'] },
  { program: 'black', files: /\.pyi?$/, markers: ['pyproject.toml#[tool.black'], args: ['--quiet'] },
  {
    program: 'ruff',
    files: /\.pyi?$/,
    markers: ['ruff.toml', '.ruff.toml', 'pyproject.toml#[tool.ruff', 'pyproject.toml#"ruff'],
    args: ['format', '--force-exclude', '--no-cache'],
  },
  { program: 'gofmt', files: /\.go$/, markers: ['go.mod'], args: ['-w'] },
  // Given a path, rustfmt also rewrites every module that the file declares.
  { program: 'rustfmt', files: /\.rs$/, markers: ['Cargo.toml'] },
  { program: 'dart', files: /\.dart$/, markers: ['pubspec.yaml'], args: ['format'] },
  { program: 'clang-format', files: /\.(?:c|cc|cpp|h|hpp)$/, markers: ['.clang-format'], args: ['-i'] },
];

export async function formatChanges(
  context: HookContext,
  isStop: boolean,
  plan?: string,
): Promise<Verdict | undefined> {
  const files = (await (isStop ? changedFiles : changedSoFar)(context)).filter((file) => file !== plan);
  const jobs = planJobs(FORMATTERS, files, context);
  const before = new Map(jobs.flatMap(({ files }) => files).map((file) => [file, fs.readFileSync(file)]));
  // A formatter that fails has met a syntax error, which the type check reports better.
  await Promise.all(jobs.map((job) => format(job, context)));
  const changed = [...before].filter(([file, bytes]) => !bytes.equals(fs.readFileSync(file)));
  if (changed.length === 0) return undefined;
  const names = changed.slice(0, 5).map(([file]) => shown(file, context));
  return { context: `The project's formatter rewrote ${names.join(', ')}${changed.length > 5 ? ' and more' : ''}.` };
}

async function format(job: Job<Formatter>, { host }: HookContext): Promise<void> {
  if (job.tool.args) return void (await runTool(host, job, [...job.tool.args, ...relativeFiles(job)], TIMEOUT_MS));
  // A member of a workspace may take its edition from the manifest above.
  const manifests = [...upFrom(job.cwd)].map((folder) => readText(path.join(folder, 'Cargo.toml')) ?? '');
  const edition = /^\s*edition\s*=\s*["'](\d+)/m.exec(manifests.join('\n'))?.[1] ?? '2015';
  for (const file of job.files) {
    const text = fs.readFileSync(file, 'utf8');
    const { code, stdout } = await runTool(host, job, ['--edition', edition], TIMEOUT_MS, text);
    if (code === 0 && stdout && stdout !== text && fs.readFileSync(file, 'utf8') === text) writeAtomic(file, stdout);
  }
}
