// What an agent does in a day in a TypeScript monorepo with workspaces and project references.
import { delegate, edit, fails, grep, pretend, read, run, write } from './converse.ts';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const workspace = (folder, needs = []) => ({
  [`${folder}/package.json`]: json({
    name: `@shelf/${folder.split('/')[1]}`,
    version: '1.0.0',
    type: 'module',
    main: 'dist/index.js',
    scripts: { build: 'tsc -b', test: 'vitest run', dev: 'tsx watch src/index.ts', clean: 'rm -rf dist *.tsbuildinfo' },
    dependencies: Object.fromEntries(needs.map((name) => [`@shelf/${name}`, '*'])),
  }),
  [`${folder}/tsconfig.json`]: json({
    extends: '../../tsconfig.base.json',
    compilerOptions: { rootDir: 'src', outDir: 'dist' },
    include: ['src'],
    references: needs.map((name) => ({ path: `../../packages/${name}` })),
  }),
});

export const PROJECT = {
  'package.json': json({
    name: 'shelf',
    private: true,
    workspaces: ['packages/*', 'apps/*'],
    scripts: { build: 'tsc -b', test: 'vitest run', lint: 'eslint .', clean: 'npm run clean --workspaces' },
    devDependencies: { prettier: '^3', typescript: '^5' },
  }),
  'package-lock.json': '{}\n',
  '.gitignore': 'node_modules\ndist\ncoverage\n*.tsbuildinfo\n.env\n.env.local\n.turbo\ntmp/\n*.sqlite\n',
  '.prettierrc': '{ "singleQuote": true, "printWidth": 120 }\n',
  '.prettierignore': 'dist\n',
  'eslint.config.js': "export default [{ ignores: ['**/dist'] }, { rules: { 'no-unused-vars': 'error' } }];\n",
  'tsconfig.base.json': json({
    compilerOptions: { strict: true, composite: true, module: 'nodenext', target: 'es2022', skipLibCheck: true },
  }),
  'tsconfig.json': json({
    files: [],
    references: ['packages/core', 'packages/db', 'apps/api'].map((path) => ({ path })),
  }),
  'CLAUDE.md': '# Shelf\n\nRun `npm test` before you commit.\n',
  'AGENTS.md': '# Shelf\n\nPackages are in packages/, services in apps/.\n',
  'README.md': '# Shelf\n\nA lending library.\n',
  '.github/workflows/ci.yml':
    'on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n',
  ...workspace('packages/core'),
  ...workspace('packages/db', ['core']),
  ...workspace('apps/api', ['core', 'db']),
  'packages/core/src/index.ts': "export * from './book.js';\nexport * from './loan.js';\n",
  'packages/core/src/book.ts': `export interface Book {
  id: string;
  title: string;
}
export function label(book: Book) {
  return book.title;
}
`,
  'packages/core/src/loan.ts': `export type Status = 'open' | 'closed';
export interface Loan {
  bookId: string;
  due: Date;
  status: Status;
}
export function isLate(loan: Loan) {
  return loan.due < new Date();
}
export function fee(days: number) {
  return days * 10;
}
`,
  'packages/core/test/loan.test.ts':
    "import { fee } from '../src/loan.js';\ntest('fee', () => expect(fee(2)).toBe(20));\n",
  'packages/db/src/index.ts': "export * from './books.js';\n",
  'packages/db/src/books.ts': `import type { Book } from '@shelf/core';
const rows: Book[] = [];
export function getBook(id: string) {
  return rows.find((row) => row.id === id);
}
export function addBook(book: Book) {
  rows.push(book);
}
`,
  'packages/db/migrations/001_books.sql': 'CREATE TABLE books (id text PRIMARY KEY, title text);\n',
  'apps/api/.env.example': 'PORT=3000\nSESSION_SECRET=change-me\n',
  'apps/api/src/index.ts': "export * from './routes.js';\n",
  'apps/api/src/routes.ts': `import { fee, isLate, label, type Loan } from '@shelf/core';
import { getBook } from '@shelf/db';
export function show(id: string) {
  const book = getBook(id);
  return book ? label(book) : 'missing';
}
export function owed(loan: Loan) {
  return isLate(loan) ? fee(1) : 0;
}
`,
  'apps/api/test/routes.test.ts': "import { show } from '../src/routes.js';\ntest('show', () => show('1'));\n",
};

const CORE = 'packages/core/src';
const BOOKS = 'packages/db/src/books.ts';
const ROUTES = 'apps/api/src/routes.ts';
const TEST = 'npx vitest run 2>&1 | tail -30';
const green = (count) => pretend(TEST, `Tests ${count} passed`);
const build = pretend('npm run build 2>&1 | tail', '', 'for p in packages/* apps/*; do mkdir -p $p/dist; done');
const commit = (subject) =>
  run('git status -sb', `git add -A && git commit -q -m "${subject}" && git log --oneline -3`);

export const TURNS = {
  'Get to know the repo and tell me how the packages fit together.': [
    read('CLAUDE.md', 'package.json', 'tsconfig.json', 'tsconfig.base.json'),
    run('ls packages apps', 'for p in packages/* apps/*; do echo "== $p"; cat $p/package.json; done'),
    run('git status --short && git log --oneline | head -5', 'cat apps/api/.env.example; ls -a apps/api'),
    delegate(
      'Map the exports of each package.',
      grep('^export', 'packages'),
      read(`${CORE}/index.ts`, `${CORE}/book.ts`, `${CORE}/loan.ts`, BOOKS, ROUTES),
    ),
    pretend('npm ci --silent'),
    build,
    green(2),
  ],
  'isLate should take the current time so that we can test it.': [
    run('git switch -q -c clock'),
    read(`${CORE}/loan.ts`),
    edit(`${CORE}/loan.ts`, 'isLate(loan: Loan)', 'isLate(loan: Loan, now: Date)'),
    edit(`${CORE}/loan.ts`, 'new Date()', 'now'),
    fails('npx tsc -b', `${ROUTES}(8,10): error TS2554: Expected 2 arguments, but got 1.`),
    edit(ROUTES, 'isLate(loan)', 'isLate(loan, new Date())'),
    pretend('npx tsc -b'),
    edit('packages/core/test/loan.test.ts', '{ fee }', '{ fee, isLate }'),
    run("cat >> packages/core/test/loan.test.ts <<'EOF'\ntest('late', () => isLate({} as any, new Date(0)));\nEOF"),
    fails(TEST, 'FAIL late: Cannot read properties of undefined'),
    edit('packages/core/test/loan.test.ts', '{} as any', '{ due: new Date(1) } as any'),
    green(3),
    commit('Pass the clock in'),
  ],
  'Rename getBook to findBook everywhere.': [
    run('git grep -l getBook'),
    run("git grep -lz getBook | xargs -0 perl -pi -e 's/\\bgetBook\\b/findBook/g'", 'git diff --stat'),
    build,
    green(3),
    commit('Rename getBook'),
  ],
  'Books need an ISBN. Add it to the model, the table and the API.': [
    grep('\\bBook\\b'),
    edit(`${CORE}/book.ts`, '  title: string;', '  title: string;\n  isbn: string;'),
    write(`${CORE}/isbn.ts`, 'export function isIsbn(text: string) {\n  return /^\\d{13}$/.test(text);\n}\n'),
    edit(`${CORE}/index.ts`, "export * from './loan.js';", "export * from './isbn.js';\nexport * from './loan.js';"),
    write('packages/db/migrations/002_isbn.sql', 'ALTER TABLE books ADD COLUMN isbn varchar(10);\n'),
    edit('packages/db/migrations/002_isbn.sql', 'varchar(10)', 'varchar(13)'),
    run('mv packages/db/migrations/002_isbn.sql packages/db/migrations/002_add_isbn.sql'),
    pretend('cat packages/db/migrations/*.sql | sqlite3 check.sqlite', '', 'echo db > check.sqlite'),
    pretend('sqlite3 check.sqlite ".schema books" && rm check.sqlite', 'CREATE TABLE', 'rm check.sqlite'),
    write('packages/core/test/isbn.test.ts', "import { isIsbn } from '../src/isbn.js';\ntest('dashes', () => {});\n"),
    fails('npx vitest run packages/core/test/isbn.test.ts', 'FAIL dashes: expected false to be true'),
    edit(`${CORE}/isbn.ts`, 'test(text)', "test(text.replace('-', ''))"),
    fails('npx vitest run packages/core/test/isbn.test.ts', 'FAIL dashes: expected false to be true'),
    edit(`${CORE}/isbn.ts`, '  return', '  console.log(text);\n  return'),
    fails('npx vitest run packages/core/test/isbn.test.ts', 'FAIL dashes: expected false to be true'),
    edit(`${CORE}/isbn.ts`, "replace('-'", "replaceAll('-'"),
    edit(`${CORE}/isbn.ts`, '  console.log(text);\n', ''),
    pretend('npx vitest run packages/core/test/isbn.test.ts', 'Tests 1 passed'),
    build,
    green(4),
  ],
  'Call it validIsbn, and it should live in book.ts.': [
    read(`${CORE}/isbn.ts`, `${CORE}/book.ts`),
    run(`sed 's/isIsbn/validIsbn/' ${CORE}/isbn.ts >> ${CORE}/book.ts`, `rm ${CORE}/isbn.ts`),
    edit(`${CORE}/index.ts`, "export * from './isbn.js';\n", ''),
    edit('packages/core/test/isbn.test.ts', "{ isIsbn } from '../src/isbn.js'", "{ validIsbn } from '../src/book.js'"),
    run('rm -f packages/core/dist/isbn.*'),
    green(4),
    commit('Give books an ISBN'),
  ],
  'Add a logger package and use it in the API.': [
    run('mkdir -p packages/log/src && cp packages/core/package.json packages/core/tsconfig.json packages/log/'),
    run("sed -i 's#@shelf/core#@shelf/log#' packages/log/package.json"),
    write('packages/log/src/index.ts', 'export function info(text: string) {\n  console.log(text);\n}\n'),
    edit('packages/log/tsconfig.json', '"include": [', '"exclude": ["src/**/*.test.ts"],\n  "include": ['),
    edit('tsconfig.json', '"references": [', '"references": [\n    { "path": "packages/log" },'),
    edit('apps/api/tsconfig.json', '"references": [', '"references": [\n    { "path": "../../packages/log" },'),
    pretend('npm pkg set dependencies.@shelf/log="*" -w apps/api'),
    pretend(
      'npm install',
      'added 1 package',
      '[ ! -d node_modules/@shelf ] || ln -s ../../packages/log node_modules/@shelf',
    ),
    edit(
      ROUTES,
      "import { findBook } from '@shelf/db';",
      "import { findBook } from '@shelf/db';\nimport { info } from '@shelf/log';",
    ),
    edit(ROUTES, '  const book', '  info(`show ${id}`);\n  const book'),
    pretend('npm install -D -w packages/log pino-pretty', 'added 9 packages'),
    pretend('npm uninstall -w packages/log pino-pretty', 'removed 9 packages'),
    build,
    pretend('npx prettier --write packages/log apps/api/src && npm run lint'),
    green(4),
    commit('Add a logger'),
  ],
  'The build is stale on my machine. Clean everything and rebuild.': [
    run("find . -name '*.tsbuildinfo' -not -path '*/node_modules/*' -delete", 'rm -rf packages/*/dist apps/*/dist'),
    run('rm -rf node_modules/.cache node_modules/.vite .turbo', 'git clean -ndX | head'),
    pretend('npx tsc -b --clean && npm run clean'),
    pretend('rm -rf node_modules packages/*/node_modules && npm ci', 'added 90 packages'),
    pretend('npm cache verify', 'ok'),
    build,
    green(4),
  ],
  'Is the slow test my fault, or was it slow on main too?': [
    edit(`${CORE}/loan.ts`, 'days * 10', 'Math.min(days * 10, 500)'),
    run('git stash push -q -u -m wip && git switch -q main'),
    pretend('time npx vitest run 2>&1 | tail -4', 'Tests 2 passed'),
    run('git switch -q - && git stash apply -q', 'git diff --stat', 'git stash drop -q'),
    run('mkdir -p tmp && git show main:packages/core/src/loan.ts > tmp/old-loan.ts'),
    write('tmp/bench.mjs', "console.time('fee');\nconsole.timeEnd('fee');\n"),
    run('node tmp/bench.mjs', 'diff tmp/old-loan.ts packages/core/src/loan.ts | head', 'rm -r tmp'),
    green(4),
    commit('Cap the fee'),
  ],
  'Try making the store async. If it gets messy, back out.': [
    grep('findBook|addBook'),
    grep('\\bshow\\b', 'apps'),
    read(BOOKS, ROUTES),
    edit(BOOKS, 'export function findBook', 'export async function findBook'),
    edit(ROUTES, 'export function show', 'export async function show'),
    edit(ROUTES, '= findBook', '= await findBook'),
    write('packages/db/src/pool.ts', 'export const pool = { size: 4 };\n'),
    fails(TEST, 'FAIL show: expected Promise to be missing'),
    run('git diff', `git checkout -- ${BOOKS} ${ROUTES}`, 'rm packages/db/src/pool.ts', 'git status --short'),
    green(4),
  ],
  'Start the API and check that it answers.': [
    run('cd apps/api && cp .env.example .env.local', "sed -i 's/PORT=3000/PORT=4100/' apps/api/.env.local"),
    pretend(
      'cd apps/api && (PORT=4100 npm run dev > "$TMPDIR/api.log" 2>&1 &) ; sleep 2',
      '',
      'echo up > "$TMPDIR/api.log"',
    ),
    fails('curl -sf localhost:4100/books/1', ''),
    run('tail -20 "$TMPDIR/api.log"'),
    pretend('sleep 3; curl -s localhost:4100/books/1', 'missing'),
    pretend('pkill -f "tsx watch" || true'),
    run('rm apps/api/.env.local "$TMPDIR/api.log"'),
  ],
  'Have two helpers write the missing tests, one for db and one for the API.': [
    delegate(
      'Write tests for packages/db.',
      read(BOOKS),
      write('packages/db/test/books.test.ts', "import { addBook } from '../src/books.js';\ntest('add', () => {});\n"),
      write('packages/db/test/scratch.test.ts', "test('probe', () => console.log(1));\n"),
      pretend('npm test -w packages/db', 'Tests 2 passed'),
    ),
    delegate(
      'Write tests for apps/api.',
      read(ROUTES, 'apps/api/test/routes.test.ts'),
      write(
        'apps/api/test/auth.test.ts',
        "const user = { password: 'correct-horse', token: 'test-token-123' };\ntest('login', () => user);\n",
      ),
      pretend('npm test -w apps/api', 'Tests 2 passed'),
    ),
    run('git status --short', 'rm packages/db/test/scratch.test.ts'),
    pretend('npx vitest run --coverage', 'Tests 6 passed', 'mkdir -p coverage && echo 1 > coverage/index.html'),
    commit('Test the store and the API'),
  ],
  'Turn on noUncheckedIndexedAccess, lint for ==, and add the type check to CI.': [
    read('tsconfig.base.json', 'eslint.config.js', '.github/workflows/ci.yml', '.prettierignore'),
    edit('tsconfig.base.json', '"strict": true,', '"strict": true,\n    "noUncheckedIndexedAccess": true,'),
    edit('eslint.config.js', "'error' }", "'error', eqeqeq: 'error' }"),
    run('echo coverage >> .prettierignore', 'echo package-lock.json >> .prettierignore'),
    edit('.github/workflows/ci.yml', '      - run: npm test', '      - run: npx tsc -b\n      - run: npm test'),
    edit('CLAUDE.md', 'Run `npm test`', 'Run `npx tsc -b` and `npm test`'),
    build,
    green(6),
    commit('Tighten the checks'),
  ],
  'Main has moved. Rebase, and tidy the history.': [
    run("git switch -q main && sed -i 's/days \\* 10/days * 15/' packages/core/src/loan.ts && git commit -qam Fees"),
    run(
      'git switch -q clock && git branch clock-backup',
      'git rebase main 2>&1 | tail -3',
      'git diff --name-only --diff-filter=U',
    ),
    read(`${CORE}/loan.ts`),
    run(`git checkout --theirs ${CORE}/loan.ts`),
    edit(`${CORE}/loan.ts`, 'days * 10', 'days * 15'),
    run('git add -u && GIT_EDITOR=true git rebase --continue', 'git log --oneline main..'),
    edit('packages/core/test/loan.test.ts', 'toBe(20)', 'toBe(30)'),
    run('git commit -qa --fixup HEAD~2', 'GIT_SEQUENCE_EDITOR=: git rebase -q -i --autosquash main'),
    green(6),
    run('git range-diff main clock-backup clock | head -5', 'git branch -D clock-backup'),
    pretend('git push --force-with-lease -u origin clock', 'done'),
    run('cat > "$TMPDIR/pr.md" <<\'EOF\'\n## Summary\n- ISBNs, a logger\nEOF'),
    pretend('gh pr create --title "ISBNs" --body-file "$TMPDIR/pr.md"', 'https://github.com/example/shelf/pull/7'),
    fails('gh pr checks 7', 'test pending'),
    fails('sleep 30 && gh pr checks 7', 'test pending'),
    fails('sleep 30 && gh pr checks 7', 'test pending'),
    fails('sleep 30 && gh pr checks 7', 'test pending'),
    pretend('sleep 30 && gh pr checks 7', 'test pass'),
  ],
  'Review says that label should be displayName and that Status needs "lost".': [
    pretend('gh pr view 7 --comments', 'label is too vague'),
    grep('\\blabel\\b|Status'),
    edit(`${CORE}/book.ts`, 'function label', 'function displayName'),
    edit(ROUTES, 'label', 'displayName'),
    edit(`${CORE}/loan.ts`, "'closed'", "'closed' | 'lost'"),
    write('.changeset/brave-owls.md', "---\n'@shelf/core': major\n---\n\nRename label.\n"),
    edit('README.md', 'A lending library.', 'A lending library. Copy `apps/api/.env.example` to `.env`.'),
    build,
    green(6),
    run('git add -A && git commit -q --amend --no-edit', 'git reset -q HEAD~1', 'git add packages apps'),
    run('git commit -qm "Address the review"', 'git add -A && git commit -qm "Tighten the checks"'),
    pretend('git push --force-with-lease', 'done'),
    pretend('gh pr merge 7 --squash --delete-branch', 'Merged'),
    run('git switch -q main && git merge -q --squash clock && git commit -qm "ISBNs (#7)"', 'git branch -D clock'),
  ],
};
