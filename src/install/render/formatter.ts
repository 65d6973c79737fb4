// A project's formatters would fail its checks on our files, or rewrite them so that they count as edited.
import path from 'node:path';
import { peekJson, valueAt } from '../../base/json.ts';
import { isInside, toPosix } from '../../base/paths.ts';
import { namesIn, smallText } from '../../safety/disk.ts';
import type { Output } from './output.ts';

const FORMATTED = /\.(?:md|jsonc?|json5|ya?ml|[cm]?[jt]s)$/;

export function keepFromFormatters(output: Output): void {
  const { scope, root } = output.place;
  if (scope !== 'project') return;
  const names = namesIn(root);
  const manifest = peekJson(path.join(root, 'package.json'));
  const usesPrettier =
    names.some((name) => /^(?:\.prettierrc|prettier\.config\.|\.oxfmtrc)/.test(name)) ||
    [['prettier'], ['devDependencies', 'prettier'], ['devDependencies', 'oxfmt']].some(
      (keys) => valueAt(manifest, keys) !== undefined,
    );
  const biomeConfig = names.find((name) => /^biome\.jsonc?$/.test(name));
  const usesRuff = names.some(
    (name) =>
      /^\.?ruff\.toml$/.test(name) ||
      (/^(?:pyproject\.toml|\.pre-commit-config\.yaml)$/.test(name) &&
        /\bruff\b/.test(smallText(path.join(root, name)) ?? '')),
  );
  if (!usesPrettier && !biomeConfig && !usesRuff) return;
  const places = placesOf(output);
  if (usesPrettier) keepFromPrettier(output, places);
  if (biomeConfig) keepFromBiome(output, places, biomeConfig, manifest);
  if (usesRuff) keepFromRuff(output, places);
}

/** Whole folders, so that the list is short and stays the same when an item is added. */
function placesOf({ files, settings, place: { root } }: Output): string[] {
  const ours = [...files, ...settings.filter(({ format }) => format !== 'markdown')]
    .map(({ file }) => file)
    .filter((file) => FORMATTED.test(file) && isInside(root, file))
    .map((file) => toPosix(path.relative(root, file)).split('/').slice(0, 2).join('/'));
  return [...new Set([...ours, '.tack'])].sort();
}

function keepFromPrettier(output: Output, places: string[]): void {
  output.settings.push({
    file: path.join(output.place.root, '.prettierignore'),
    format: 'markdown',
    at: ['tackroom'],
    value: places.map((place) => `/${place}`).join('\n'),
    ifTaken: 'claim',
  });
}

/** Each major version refuses the other's keys. Only committed files are asked, so that every clone agrees. */
function biomeVersion(config: unknown, manifest: unknown): string | undefined {
  const range = ['devDependencies', 'dependencies'].map((kind) => valueAt(manifest, [kind, '@biomejs/biome'])).join('');
  const has = (...keys: string[]) => keys.some((key) => valueAt(config, key.split('.')) !== undefined);
  return (
    /^\D{0,2}(\d+)/.exec(range)?.[1] ??
    /\/schemas\/(\d+)\./.exec(`${valueAt(config, ['$schema'])}`)?.[1] ??
    (has('assist', 'root', 'files.includes') ? '2' : has('organizeImports', 'files.ignore') ? '1' : undefined)
  );
}

/** Biome has no ignore file of its own. */
function keepFromBiome(output: Output, places: string[], name: string, manifest: unknown): void {
  const file = path.join(output.place.root, name);
  const version = biomeVersion(peekJson(file), manifest);
  if (!version) {
    output.note('info', `Biome's version is not in package.json or ${name}, so tell it yourself to ignore our files.`);
    return;
  }
  // With its own name too, since Biome would lay our entry out by the project's line width.
  const patterns = [...places.map((place) => (FORMATTED.test(place) ? place : `${place}/**`)), name];
  const off = { enabled: false };
  output.settings.push({
    file,
    format: 'json',
    at: ['overrides'],
    marker: '.tack/**',
    value:
      version === '1'
        ? { include: patterns, formatter: off, linter: off, organizeImports: off }
        : { includes: patterns, formatter: off, linter: off, assist: off },
  });
}

/** Ruff formats the Python in Markdown too, and takes the nearest settings file. */
function keepFromRuff(output: Output, places: string[]): void {
  for (const place of places.filter((one) => one.endsWith('/skills')))
    output.files.push({
      file: path.join(output.place.root, place, '.ruff.toml'),
      content: '# Written by tackroom, so that Ruff leaves installed skills as they are.\nexclude = ["*"]\n',
    });
}
