import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../../base/files.ts';
import { isInside, toPosix, upFrom } from '../../base/paths.ts';
import { findProgram } from '../../base/process.ts';
import { treeTop } from '../../base/project.ts';
import type { HookContext } from '../hook.ts';

/** One of the project's own tools: used only where the project has chosen it and it is installed. Nothing is fetched. */
export interface Tool {
  program: string;
  files: RegExp;
  /** A file in the changed file's folder or above that shows the choice; after `#`, text that it must contain. */
  markers: string[];
  env?: Record<string, string>;
  /** Those of the files that the project gives it, for a tool that ignores its settings on that when handed names. */
  covers?(folder: string, files: string[]): string[];
}

/** A tool, the folder whose marker chose it, and the files to give it. */
export interface Job<T> {
  tool: T;
  program: string;
  cwd: string;
  files: string[];
}

const LOCAL_BINS = ['node_modules/.bin', '.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts'];

function hasMarker(folder: string, marker: string): boolean {
  const [name = '', text] = marker.split('#');
  const file = path.join(folder, name);
  return fs.existsSync(file) && (text === undefined || (readText(file)?.includes(text) ?? false));
}

/** Gives each file to the nearest chosen tool that handles it. */
export function planJobs<T extends Tool>(tools: T[], files: string[], { host, config }: HookContext): Job<T>[] {
  const top = treeTop(config.project);
  const upTo = (folder: string) => [...upFrom(folder)].filter((above) => isInside(top, above));
  const jobs = new Map<string, Job<T>>();
  for (const file of files) {
    const fitting = tools.filter((tool) => tool.files.test(file));
    const choices = upTo(path.dirname(file)).flatMap((cwd) =>
      fitting.filter((tool) => tool.markers.some((marker) => hasMarker(cwd, marker))).map((tool) => ({ tool, cwd })),
    );
    for (const { tool, cwd } of choices) {
      const local = upTo(path.dirname(file)).flatMap((folder) => LOCAL_BINS.map((bin) => path.join(folder, bin)));
      const PATH = [...local, host.env.PATH ?? host.env.Path].join(path.delimiter);
      const program = findProgram({ ...host, env: { ...host.env, PATH } }, tool.program);
      if (!program) continue;
      const job = jobs.get(cwd + program) ?? { tool, program, cwd, files: [] };
      jobs.set(cwd + program, { ...job, files: [...job.files, file] });
      break;
    }
  }
  return [...jobs.values()]
    .map((job) => ({ ...job, files: job.tool.covers?.(job.cwd, job.files) ?? job.files }))
    .filter(({ files }) => files.length > 0);
}

/** `./` keeps a file whose name begins with a hyphen from being read as an option. */
export const relativeFiles = ({ cwd, files }: Pick<Job<unknown>, 'cwd' | 'files'>) =>
  files.map((file) => `./${toPosix(path.relative(cwd, file))}`);

/** A path as the agent would write it. */
export const shown = (file: string, { config }: HookContext) => toPosix(path.relative(config.project.root, file));

/** The first few lines as a list. */
export function listed(lines: string[], most = 12): string {
  const kept = lines.slice(0, most).map((line) => `- ${line.slice(0, 240)}`);
  return [...kept, ...(lines.length > most ? [`- and ${lines.length - most} more`] : [])].join('\n');
}
