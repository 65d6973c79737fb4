import fs from 'node:fs';
import path from 'node:path';
import { listFolder, readText } from '../base/files.ts';
import { type Check, check, type Subject } from './check.ts';
import { type OwnHooks, otherHooks } from './guards.ts';

/** A file at the top of the project, and what it has to hold. */
type Sign = [file: RegExp, content?: RegExp];

const TESTS: Sign[] = [
  [/^(?:package|composer|deno)\.json$/, /"test(?::[\w-]+)?"\s*:\s*"(?!echo )/],
  [/^(?:makefile|justfile)$/i, /^(?:test|check)s?\b.*:/m],
  [/^(?:pyproject\.toml|setup\.cfg)$/, /pytest|unittest/],
  [
    /^(?:pytest\.ini|tox\.ini|noxfile\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(?:\.kts)?|\.rspec|phpunit\.xml(?:\.dist)?|mix\.exs|Package\.swift|pubspec\.yaml|.+\.slnx?)$/,
  ],
  [/^CMakeLists\.txt$/, /enable_testing|CTest/],
];
const TYPES: Sign[] = [
  [/^(?:tsconfig\.json|mypy\.ini|pyrightconfig\.json|Cargo\.toml|go\.mod)$/],
  [/^pyproject\.toml$/, /^\[tool\.(?:mypy|pyright|ty)\b/m],
];
const LINT: Sign[] = [
  ...TYPES,
  [
    /^(?:biome\.jsonc?|eslint\.config\.\w+|\.eslintrc.*|\.oxlintrc\.json|\.?ruff\.toml|\.flake8|\.rubocop\.yml|phpstan\.neon.*|\.clang-tidy|\.swiftlint\.yml|analysis_options\.yaml)$/,
  ],
  [/^package\.json$/, /"(?:lint|typecheck)"\s*:/],
  [/^pyproject\.toml$/, /^\[tool\.(?:ruff|pylint)/m],
  [/^(?:pom\.xml|build\.gradle(?:\.kts)?)$/, /checkstyle|spotless|spotbugs|detekt|ktlint/],
];
const CI: Sign[] = [
  [
    /^(?:\.gitlab-ci\.yml|azure-pipelines\.yml|bitbucket-pipelines\.yml|Jenkinsfile|\.circleci|\.buildkite|\.woodpecker.*|\.ci)$/,
  ],
];
const COMMIT_HOOKS: Sign[] = [[/^(?:\.pre-commit-config\.yaml|\.?lefthook\.ya?ml|\.husky|\.githooks)$/]];
const RUNS_CHECKS = /\b(?:tests?|lint|check|verify|tsc|pytest|eslint|biome|ruff|mypy|clippy|vet|ci)\b/;

/** Whether a wrong change would be caught, by the agent before it stops or by something after it. */
export function checkQuality(subject: Subject, own: OwnHooks): Check[] {
  const { root } = subject.place;
  const holds = (file: string, content: RegExp) =>
    fs.existsSync(file) && fs.statSync(file).isFile() && content.test(readText(file) ?? '');
  const found = (signs: Sign[], folder = root) =>
    listFolder(folder)
      .map(({ name }) => name)
      .sort()
      .find((name) =>
        signs.some(([file, content]) => file.test(name) && (!content || holds(path.join(folder, name), content))),
      );
  const [tests, lint, commitHook] = [found(TESTS), found(LINT), found(COMMIT_HOOKS)];
  const ci = found([[/\.ya?ml$/, RUNS_CHECKS]], path.join(root, '.github/workflows')) ?? found(CI);
  const isChecked =
    (own.on.has('typecheck') && own.trusted && found(TYPES) !== undefined) ||
    otherHooks(subject, 'after-work').some(({ text }) => RUNS_CHECKS.test(text));
  return [
    check(
      'quality',
      'tests',
      7,
      tests !== undefined,
      tests ? `Tests run from ${tests}` : 'No test command',
      'Add one command that runs the tests, so that an agent can prove its work.',
    ),
    check(
      'quality',
      'lint',
      4,
      lint !== undefined,
      lint ? `Static checks are set up in ${lint}` : 'No linter or type checker',
      'Set up a linter or a type checker.',
    ),
    check(
      'quality',
      'ci',
      4,
      ci !== undefined,
      ci ? `CI runs from ${ci}` : 'No CI',
      'Run the tests and `tack scan` in CI.',
    ),
    check(
      'quality',
      'gate',
      5,
      isChecked ? 1 : commitHook ? 0.6 : 0,
      isChecked
        ? "A hook checks the agent's work"
        : commitHook
          ? `Checks run only at commit, from ${commitHook}`
          : "Nothing checks the agent's work before it stops",
      'Run the type checker or the tests from a hook when the agent stops.',
    ),
  ];
}
