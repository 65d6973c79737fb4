import path from 'node:path';
import { listFolder } from '../../base/files.ts';
import { peekJson, valueAt } from '../../base/json.ts';
import { isInside, upFrom } from '../../base/paths.ts';
import { isRecord } from '../../base/schema.ts';
import { realPath, statOf } from '../../safety/disk.ts';

const OUTPUT = /^(?:dist|build|lib|out|types|esm|cjs)$/;
const SOURCE = /(?<!\.d|\.test|\.spec)\.[cm]?tsx?$/;
const NOT_SOURCE = /^(?:\.|node_modules$|tests?$|__tests__$|coverage$)/;

/**
 * Whether a TypeScript package leans on another in the repository whose build is missing or older than its source. The
 * compiler then reads yesterday's declarations, and its errors say nothing about today's code.
 */
export function leansOnStaleBuild(folder: string, top: string, seen = new Set<string>()): boolean {
  const settings = peekJson(path.join(folder, 'tsconfig.json'));
  const references = valueAt(settings, ['references']);
  const referenced = (Array.isArray(references) ? references : [])
    .map((entry) => path.resolve(folder, String(valueAt(entry, ['path']))))
    .map((place) => (place.endsWith('.json') ? path.dirname(place) : place));
  const needed = [
    ...referenced.filter((other) => !isInside(folder, other)),
    ...workspacesOf(folder, top).filter(isBuilt),
  ];
  return needed.some((other) => {
    if (other === folder || seen.has(other)) return false;
    seen.add(other);
    return newest(other, 'source') > newest(other, 'output') || leansOnStaleBuild(other, top, seen);
  });
}

function workspacesOf(folder: string, top: string): string[] {
  const manifest = peekJson(path.join(folder, 'package.json'));
  const names = ['dependencies', 'devDependencies', 'peerDependencies'].flatMap((key) => {
    const table = valueAt(manifest, [key]);
    return isRecord(table) ? Object.keys(table) : [];
  });
  const homes = [...upFrom(folder)].filter((above) => isInside(top, above));
  return names
    .flatMap((name) => homes.map((home) => path.join(home, 'node_modules', name)).find((link) => statOf(link)) ?? [])
    .map(realPath)
    .filter((real) => isInside(top, real) && !path.relative(top, real).includes('node_modules'));
}

/** Whether others import a package's output, and not its source. */
function isBuilt(folder: string): boolean {
  const manifest = peekJson(path.join(folder, 'package.json'));
  const entry = JSON.stringify(['exports', 'types', 'main'].map((key) => valueAt(manifest, [key])).find(Boolean) ?? '');
  return OUTPUT.test(/"(?:\.\/)?(\w+)\/[^"]*\.\w+"/.exec(entry)?.[1] ?? '');
}

/** The time of the latest source file, or of the latest file that a build wrote. */
function newest(folder: string, kind: 'source' | 'output', isTop = true): number {
  return listFolder(folder).reduce((latest, entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) {
      const isSkipped = NOT_SOURCE.test(entry.name) || (kind === 'source' && isTop && OUTPUT.test(entry.name));
      return isSkipped ? latest : Math.max(latest, newest(file, kind, false));
    }
    const counts = (kind === 'source' ? SOURCE : /\.d\.[cm]?ts$|\.tsbuildinfo$/).test(entry.name);
    return counts ? Math.max(latest, statOf(file)?.mtimeMs ?? 0) : latest;
  }, 0);
}
