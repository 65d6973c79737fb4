import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { peekJson, valueAt } from '../base/json.ts';
import { detectPackageManager } from '../base/package-manager.ts';
import { findProgram } from '../base/process.ts';
import { smallText } from '../safety/disk.ts';
import { mypyArguments } from '../safety/python-scope.ts';
import type { COMMAND_KINDS } from './config.ts';

type Kind = (typeof COMMAND_KINDS)[number];
type Commands = Partial<Record<Kind, string | false | undefined>>;

const MAX_DEPTH = 2;
const NOT_A_PART =
  /^(?:\.|node_modules$|vendor$|third.?party$|examples?$|fixtures$|testdata$|docs?$|dist$|build$|target$)/;

class Folder {
  readonly host: Host;
  readonly path: string;

  constructor(host: Host, folder: string) {
    this.host = host;
    this.path = folder;
  }

  has = (...names: string[]) => names.some((name) => fs.existsSync(path.join(this.path, name)));
  text = (...names: string[]) => names.map((name) => smallText(path.join(this.path, name)) ?? '').join('\n');
  hasMatch = (pattern: RegExp) => listFolder(this.path).some(({ name }) => pattern.test(name));

  /** The command line for a tool that is installed inside the project. Nothing is ever fetched. */
  local(bin: string, tool: string, args = ''): string | undefined {
    const PATH = path.join(this.path, bin);
    return findProgram({ ...this.host, env: { PATH } }, tool) && `${path.join(bin, tool)} ${args}`.trim();
  }
}

function node(folder: Folder): Commands {
  if (!folder.has('package.json')) return {};
  const manifest = peekJson(path.join(folder.path, 'package.json'));
  const manager = detectPackageManager(folder.path);
  const script = (...names: string[]) => {
    const name = names.find((candidate) => {
      const body = valueAt(manifest, ['scripts', candidate]);
      return typeof body === 'string' && !/no test specified|--watch(?:All)?(?:\s|$)/.test(body);
    });
    return name && (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`);
  };
  const tool = (name: string, args: string) => folder.local('node_modules/.bin', name, args);
  return {
    build: script('build'),
    types:
      script('typecheck', 'type-check', 'check-types', 'check:types', 'types', 'tsc') ??
      (folder.has('tsconfig.json') && // Without `-b`, the compiler checks none of the projects that a config refers to.
        tool('tsc', /"references"\s*:\s*\[\s*\{/.test(folder.text('tsconfig.json')) ? '-b' : '--noEmit')),
    lint:
      script('lint', 'check') ??
      ((folder.has('biome.json', 'biome.jsonc') && tool('biome', 'lint')) ||
        (folder.hasMatch(/^(?:eslint\.config\.|\.eslintrc)/) && tool('eslint', '.'))),
    test: script('test', 'test:unit', 'test:ci') ?? tool('vitest', 'run') ?? tool('jest', ''),
    coverage: script('coverage', 'test:coverage', 'test:cov'),
  };
}

function python(folder: Folder): Commands {
  const files = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini', 'Pipfile', 'requirements.txt'];
  if (!folder.has(...files) && !folder.hasMatch(/^test_.*\.py$/)) return {};
  const settings = folder.text(...files, 'requirements-dev.txt');
  const manager = detectPackageManager(folder.path) ?? '';
  const bins = ['.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts'];
  const prefix = /^(?:uv|poetry|pdm|pipenv)$/.test(manager) ? `${manager} run ` : '';
  const tool = (name: string, args = '') =>
    bins.map((bin) => folder.local(bin, name, args)).find(Boolean) ?? `${prefix}${name} ${args}`.trim();
  const uses = (name: string, ...own: string[]) => new RegExp(`\\b${name}\\b`).test(settings) || folder.has(...own);
  const hasTests = folder.has('tests', 'test') || folder.hasMatch(/^test_.*\.py$/);
  const hasPytest = uses('pytest', 'pytest.ini', 'conftest.py') || (hasTests && findProgram(folder.host, 'pytest'));
  const interpreter = findProgram(folder.host, 'python3') ? 'python3' : 'python';
  const start = ['tests', 'test'].find((name) => folder.has(name) && !folder.has(`${name}/__init__.py`));
  return {
    types: uses('mypy', 'mypy.ini')
      ? tool('mypy', mypyArguments(folder.path).join(' '))
      : uses('pyright', 'pyrightconfig.json') && tool('pyright'),
    lint: uses('ruff', 'ruff.toml', '.ruff.toml') ? tool('ruff', 'check') : uses('flake8', '.flake8') && tool('flake8'),
    test: hasPytest
      ? tool('pytest')
      : folder.has('manage.py')
        ? tool(interpreter, 'manage.py test')
        : hasTests && tool(interpreter, `-m unittest discover${start ? ` -s ${start}` : ''}`),
    coverage: uses('pytest-cov') && tool('pytest', '--cov'),
  };
}

const when = (isUsed: boolean, commands: Commands): Commands => (isUsed ? commands : {});

function others(folder: Folder): Commands[] {
  const wrapper = (name: string, plain: string) => (folder.has(name) ? `.${path.sep}${name}` : plain);
  const [gradle, maven] = [wrapper('gradlew', 'gradle'), wrapper('mvnw', 'mvn')];
  const dart = folder.text('pubspec.yaml').includes('sdk: flutter') ? 'flutter' : 'dart';
  return [
    when(folder.has('go.mod'), {
      build: 'go build ./...',
      lint: folder.hasMatch(/^\.golangci\./) ? 'golangci-lint run' : 'go vet ./...',
      test: 'go test ./...',
      coverage: 'go test -cover ./...',
    }),
    when(folder.has('Cargo.toml'), {
      build: 'cargo build --workspace',
      lint: findProgram(folder.host, 'cargo-clippy') && 'cargo clippy --workspace',
      test: 'cargo test --workspace',
    }),
    when(folder.hasMatch(/^(?:build|settings)\.gradle/), { build: `${gradle} assemble`, test: `${gradle} test` }),
    when(folder.has('pom.xml'), { build: `${maven} -B compile`, test: `${maven} -B test` }),
    when(folder.hasMatch(/\.(?:slnx?|[cf]sproj)$/), { build: 'dotnet build', test: 'dotnet test' }),
    when(folder.has('Package.swift'), { build: 'swift build', test: 'swift test' }),
    when(folder.has('mix.exs'), { build: 'mix compile', test: 'mix test' }),
    when(folder.has('deno.json', 'deno.jsonc'), { lint: 'deno lint', test: 'deno test' }),
    when(folder.has('pubspec.yaml'), { lint: `${dart} analyze`, test: folder.has('test') && `${dart} test` }),
    when(folder.has('Gemfile'), {
      lint: folder.has('.rubocop.yml') && 'bundle exec rubocop',
      test: folder.has('spec') ? 'bundle exec rspec' : folder.has('test') && 'bundle exec rake test',
    }),
    when(folder.has('composer.json'), {
      types: folder.local('vendor/bin', 'phpstan', 'analyse'),
      test: folder.local('vendor/bin', 'pest') ?? folder.local('vendor/bin', 'phpunit'),
    }),
  ];
}

/** A Makefile fills in only what no toolchain offers, since its targets mostly call those. */
function make(folder: Folder, found: Commands[]): Commands {
  const makefile = folder.text('Makefile');
  const target = (kind: Kind, name: string) =>
    !found.some((commands) => commands[kind]) && new RegExp(`^${name}\\s*:(?!=)`, 'm').test(makefile) && `make ${name}`;
  return {
    build: target('build', 'build'),
    types: target('types', 'typecheck'),
    lint: target('lint', 'lint'),
    test: target('test', 'test') || target('test', 'check'),
    coverage: target('coverage', 'coverage'),
  };
}

/** The checks that a folder's own files call for. Without tests of its own, it gets those of its parts too. */
export function detectChecks(host: Host, cwd: string, depth = 0): { kind: Kind; command: string; cwd: string }[] {
  const folder = new Folder(host, cwd);
  const found = [node(folder), python(folder), ...others(folder)];
  const own = [...found, make(folder, found)].flatMap((commands) =>
    Object.entries(commands).flatMap(([kind, command]) => (command ? [{ kind: kind as Kind, command, cwd }] : [])),
  );
  if (depth === MAX_DEPTH || own.some(({ kind }) => kind === 'test')) return own;
  const parts = listFolder(cwd)
    .filter((entry) => entry.isDirectory() && !NOT_A_PART.test(entry.name))
    .flatMap(({ name }) => detectChecks(host, path.join(cwd, name), depth + 1));
  return [...own, ...parts.filter((part) => !own.some(({ kind }) => kind === part.kind))];
}
