import fs from 'node:fs';
import { packagePath } from './paths.ts';

export const BUILD_FILE = 'dist/build.json';

export interface Build {
  /** The version and, for a build from git, its commit's time and id: `0.1.0+20270102131500.ac7a2cb`. */
  release: string;
  /** A hash of the code. What another build has cached is made again. */
  id: string;
  /** A hash of what decides the generated files: the built-in items, and the code that renders them. */
  output: string;
}

let build: Build | undefined;

/** Many builds share one version, since tackroom is installed from git. */
export function thisBuild(): Build {
  build ??= JSON.parse(fs.readFileSync(packagePath(BUILD_FILE), 'utf8')) as Build;
  return build;
}

/** False when either lacks the time that would tell. */
export function isNewerRelease(release: string, than: string): boolean {
  const numbers = (text: string) => /^(\d+)\.(\d+)\.(\d+)[^+]*(?:\+(\d+))?/.exec(text)?.slice(1).map(Number) ?? [];
  const other = numbers(than);
  const differences = numbers(release).map((number, i) => number - Number(other[i]));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}
