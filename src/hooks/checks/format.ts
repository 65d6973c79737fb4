import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { readText, writeAtomic } from '../../base/files.ts';
import { upFrom } from '../../base/paths.ts';
import type { Verdict } from '../../harness/events.ts';
import { HARNESS_FOLDERS, SETTINGS_FILES, SHARED_FOLDERS } from '../../harness/surface-files.ts';
import type { HookContext } from '../hook.ts';
import { changedFiles, changedSoFar } from './changed-files.ts';
import { runTool } from './run-tool.ts';
import { type Job, planJobs, relativeFiles, shown, type Tool } from './toolchain.ts';

/** One that makes files beside those it is given cannot in its sandbox, so it gets each through standard input. */
type Formatter = Tool & ({ args: string[] } | { filterArgs(file: string, cwd: string): string[] });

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
  { program: 'gofmt', files: /\.go$/, markers: ['go.mod'], filterArgs: () => [] },
  // Given a path, rustfmt also rewrites every module that the file declares.
  {
    program: 'rustfmt',
    files: /\.rs$/,
    markers: ['Cargo.toml'],
    filterArgs: (_, cwd) => ['--edition', rustEdition(cwd)],
  },
  // Outside CI it keeps analytics in the home folder, and fails where it cannot.
  { program: 'dart', files: /\.dart$/, markers: ['pubspec.yaml'], args: ['format'], env: { CI: 'true' } },
  {
    program: 'clang-format',
    files: /\.(?:c|cc|cpp|h|hpp)$/,
    markers: ['.clang-format'],
    filterArgs: (file) => [`--assume-filename=${file}`],
  },
];

export async function formatChanges(
  context: HookContext,
  isStop: boolean,
  plan?: string,
): Promise<Verdict | undefined> {
  const files = (await (isStop ? changedFiles : changedSoFar)(context)).filter(
    (file) => file !== plan && !steersAgents(shown(file, context)),
  );
  const jobs = planJobs(FORMATTERS, files, context);
  const before = new Map(jobs.flatMap(({ files }) => files).map((file) => [file, fs.readFileSync(file)]));
  // A formatter that fails has met a syntax error, which the type check reports better.
  await Promise.all(jobs.map((job) => format(job, context)));
  const changed = [...before].filter(([file, bytes]) => !bytes.equals(fs.readFileSync(file)));
  if (changed.length === 0) return undefined;
  const names = changed.slice(0, 5).map(([file]) => shown(file, context));
  return { context: `The project's formatter rewrote ${names.join(', ')}${changed.length > 5 ? ' and more' : ''}.` };
}

/** A harness's sandbox keeps an agent from these, and a formatter that the agent has set up could write anything there. */
function steersAgents(file: string): boolean {
  const names = file.toLowerCase().split('/');
  return names.some(
    (name, i) =>
      HARNESS_FOLDERS.has(name) || SETTINGS_FILES.has(name) || SHARED_FOLDERS.get(name)?.has(names[i + 1] ?? ''),
  );
}

async function format(job: Job<Formatter>, context: HookContext): Promise<void> {
  const { tool, files, cwd } = job;
  const timeoutMs = TIMEOUT_MS;
  if ('args' in tool)
    return void (await runTool(context, job, [...tool.args, ...relativeFiles(job)], { timeoutMs, writes: files }));
  for (const file of files) {
    const input = fs.readFileSync(file);
    if (!isUtf8(input)) continue;
    const { code, stdout } = await runTool(context, job, tool.filterArgs(file, cwd), { timeoutMs, input });
    if (code === 0 && stdout && stdout !== input.toString() && input.equals(fs.readFileSync(file)))
      writeAtomic(file, stdout);
  }
}

/** A member of a workspace may take its edition from the manifest above. */
function rustEdition(cwd: string): string {
  const manifests = [...upFrom(cwd)].map((folder) => readText(path.join(folder, 'Cargo.toml')) ?? '');
  return /^\s*edition\s*=\s*["'](\d+)/m.exec(manifests.join('\n'))?.[1] ?? '2015';
}
