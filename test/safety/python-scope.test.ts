import { expect, test } from 'vitest';
import { checkedByMypy, checkedByPyright, formattedByBlack, mypyArguments } from '../../src/safety/python-scope.ts';
import { sandbox } from '../support/index.ts';

const FILES = ['src/shop/a.py', 'src/shop/gen/b.py', 'tests/test_a.py'];
const [SHOP, GENERATED] = FILES;

function checked(covers, settings) {
  const box = sandbox({ git: false, files: { ...Object.fromEntries(FILES.map((file) => [file, ''])), ...settings } });
  const kept = covers(
    box.project,
    FILES.map((file) => box.path(file)),
  );
  return [FILES.filter((file) => kept.includes(box.path(file))), mypyArguments(box.project).join(' ')];
}

test.each([
  [{ 'pyproject.toml': '[tool.mypy]\nstrict = true\n' }, FILES, '.'],
  [{ 'pyproject.toml': '[tool.mypy]\nfiles = ["src"]\nexclude = ["/gen/$"]\n' }, [SHOP], ''],
  [{ 'pyproject.toml': '[tool.mypy]\npackages = "shop"\n' }, [SHOP, GENERATED], ''],
  [{ 'pyproject.toml': "[tool.mypy]\nexclude = '''(?x)(\n  ^tests/  # untyped\n  | gen/\n)'''\n" }, [SHOP], '.'],
  [
    { 'mypy.ini': '\uFEFF[mypy]\r\nfiles = scripts,\r\n  src/**/*.py\r\n[mypy-x]\r\nfiles = tests\r\n' },
    [SHOP, GENERATED],
    '',
  ],
  [{ Makefile: 'types:\n\tpip install mypy tests\n\tuv run mypy --strict src\n' }, [SHOP, GENERATED], 'src'],
  [{ '.github/workflows/ci.yml': 'steps:\n  - run: mypy -p shop\n' }, [SHOP, GENERATED], 'src/shop'],
  [{ Makefile: 'types:\n\tmypy src $(MORE)\n' }, FILES, '.'],
  [{ '.github/workflows/ci.yml': 'steps:\n  - name: Run mypy and tests\n' }, FILES, '.'],
  [{ Makefile: '.PHONY: mypy tests\ncheck: lint mypy tests\n' }, FILES, '.'],
  [{ Makefile: 'types:\r\n\t$(PY) -m mypy tests \\\r\n\t  "src"\r\n' }, FILES, 'tests src'],
  [{ Makefile: 'types:\n\tcd backend && mypy tests\n' }, FILES, '.'],
  [{ 'mypy.ini': '[mypy]\nfiles =\n  tests,\n  # main code\n  src\n' }, FILES, ''],
  [{ 'pyproject.toml': '[tool.mypy' }, FILES, '.'],
])('mypy set up as %j', (settings, files, args) => {
  expect(checked(checkedByMypy, settings)).toEqual([files, args]);
});

test.each([
  [{ 'pyrightconfig.json': '{"include": ["src"], // only\n"exclude": ["**/gen"]}' }, [SHOP]],
  [{ 'pyproject.toml': '[tool.pyright]\nexclude = ["tests"]\n' }, [SHOP, GENERATED]],
  [{}, FILES],
])('Pyright set up as %j', (settings, files) => {
  expect(checked(checkedByPyright, settings)[0]).toEqual(files);
});

test.each([
  ['extend-exclude = "gen|legacy"', [SHOP, 'tests/test_a.py']],
  ["exclude = '''\n^/(\n  tests  # old\n  | gen\n)/\n'''", [SHOP, GENERATED]],
  ['exclude = ""', FILES],
])('Black set up with %j', (setting, files) => {
  expect(checked(formattedByBlack, { 'pyproject.toml': `[tool.black]\n${setting}\n` })[0]).toEqual(files);
});
