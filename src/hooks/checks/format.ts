import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { readText, writeAtomic } from '../../base/files.ts';
import { upFrom } from '../../base/paths.ts';
import type { Verdict } from '../../harness/events.ts';
import { HARNESS_FOLDERS, SETTINGS_FILES, SHARED_FOLDERS } from '../../harness/surface-files.ts';
import { formattedByBlack } from '../../safety/python-scope.ts';
import type { HookContext } from '../hook.ts';
import { changedFiles, changedSoFar } from './changed-files.ts';
import { committedText, textAtStart } from './committed-text.ts';
import { runTool } from './run-tool.ts';
import { type Job, planJobs, relativeFiles, shown, type Tool } from './toolchain.ts';

interface Formatter extends Tool {
  /** To rewrite files. One that makes others beside them cannot in its sandbox, so it gets each as a filter. */
  args?: string[];
  /** To format standard input as if it were the file. */
  filterArgs(file: string, cwd: string): string[];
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
    filterArgs: (file) => ['format', '--no-cache', '--stdin-filename', file],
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
  const changed: string[] = [];
  for (const job of jobs)
    for (const file of job.files) {
      const [was, now] = [before.get(file), fs.readFileSync(file)];
      if (!was || was.equals(now)) continue;
      // A change to what is committed would surprise the next rebase, or go into another commit.
      const isCommitted = linesOf(await committedText(file, context)).join('\n') === linesOf(`${was}`).join('\n');
      if (isCommitted || (await wasKeptUnformatted(job, file, [`${was}`, `${now}`], context))) writeAtomic(file, was);
      else changed.push(file);
    }
  if (changed.length === 0) return undefined;
  const names = changed.slice(0, 5).map((file) => shown(file, context));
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
  if (tool.args)
    return void (await runTool(context, job, [...tool.args, ...relativeFiles(job)], { timeoutMs, writes: files }));
  for (const file of files) {
    const input = fs.readFileSync(file);
    if (!isUtf8(input)) continue;
    const { code, stdout } = await runTool(context, job, tool.filterArgs(file, cwd), { timeoutMs, input });
    if (code === 0 && stdout && stdout !== input.toString() && input.equals(fs.readFileSync(file)))
      writeAtomic(file, stdout);
  }
}

const linesOf = (text: string) => text.split(/\r?\n/);

/** Formatting a file that the project has never formatted would bury the agent's change in the diff. */
async function wasKeptUnformatted(job: Job<Formatter>, file: string, texts: string[], context: HookContext) {
  const input = await textAtStart(file, context);
  const [was = [], now = []] = texts.map(linesOf);
  const [had, kept] = [new Set(was), new Set(now)];
  if (!input || !linesOf(input).some((line) => had.has(line) && !kept.has(line))) return false;
  const args = job.tool.filterArgs(file, job.cwd);
  const { code, stdout } = await runTool(context, job, args, { timeoutMs: TIMEOUT_MS, input });
  return code === 0 && stdout !== '' && linesOf(stdout).join('\n') !== linesOf(input).join('\n');
}

/** A member of a workspace may take its edition from the manifest above. */
function rustEdition(cwd: string): string {
  const manifests = [...upFrom(cwd)].map((folder) => readText(path.join(folder, 'Cargo.toml')) ?? '');
  return /^\s*edition\s*=\s*["'](\d+)/m.exec(manifests.join('\n'))?.[1] ?? '2015';
}
