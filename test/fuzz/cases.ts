import fs from 'node:fs';
import path from 'node:path';
import { hookifyFile, instinctFile, memoryFile } from '../migrate/ecc-data.ts';
import { fakeSecret, SECRET_KINDS, withFakeSecrets } from '../safety/fake-secrets.ts';
import { readCases } from '../scan/cases.ts';
import { REPO } from '../support/index.ts';

function labelled(name: string) {
  const folder = path.join(REPO, 'test/fixtures', name);
  const sets = fs.readdirSync(folder).filter((file) => file.endsWith('.jsonl'));
  return sets.flatMap((file) => readCases(path.join(folder, file)));
}

const scanned = labelled('scan').flatMap(({ files }) => Object.entries(files));
const filesLike = (name: RegExp) => scanned.flatMap(([file, text]) => (name.test(file) ? withFakeSecrets(text) : []));

export const SHELL = labelled('guards').map(({ command }) => withFakeSecrets(command));
export const POWERSHELL = SHELL.filter((line) => /\b[A-Z][a-z]+-[A-Z][a-z]/.test(line));
export const PROSE = filesLike(/\.mdc?$/);
export const SCRIPTS = filesLike(/\.sh$/);
export const PROGRAMS = filesLike(/\.(?:[cm]?js|ts|py)$/);
export const JSON_FILES = [
  ...filesLike(/\.jsonc?$/),
  '// Mine\n{\n\t"hooks": { "Stop": [ /* none */ ], },\n\t"id": 12345678901234567890, "a": 1.0\n}\n',
];
export const TOML = [
  ...filesLike(/\.toml$/),
  '# Mine\nversion = 1\na.b = "c" # why\n\n[hooks]\nx = """\n[y]\n"""\nz = [\n  [1], # ]\n]\n\n[[hooks.Stop]]\nc = { d = \'e\' }\n',
];
export const YAML = [
  '# Mine\nmodel: "a: b"  # why\ntext: |\n  one\n  # two\n\nhooks:\n  Stop:\n    - command: mine # kept\n  other: {}\n',
  '---\nbase: &a\n  b: [1, 2]\nuse: *a\nhooks:\n    outbound: []\nlast:\n- 1\n',
];
export const FRONTMATTER = [
  ...PROSE.filter((text) => text.startsWith('---')).slice(0, 10),
  ...YAML.map((yaml) => `---\nname: a\ndescription: Use when: b\n${yaml.replace('---\n', '')}---\n\nBody\n`),
  memoryFile('mem_one', 'project', 'Postgres'),
  instinctFile('names', 'Name tests for behaviour.'),
  hookifyFile('name: no-drop\nevent: bash\naction: block\npattern: drop\\s+schema'),
];
export const PATCHES = [
  '*** Begin Patch\n*** Update File: tsconfig.json\n*** Move to: b.json\n@@ a\n {\n-"strict":true\n+"strict":false\n*** End Patch',
  '*** Begin Patch\n*** Add File: a b.txt\n+one\n+two\n*** Delete File: src/index.ts\n*** End Patch\n',
];
export const DIFFS = ['diff --git a/a b/a\n--- a/tsconfig.json\t1\n+++ b/tsconfig.json\n@@ -1 +1 @@\n-a\n+b\n'];
export const PLANS = [
  fs.readFileSync(path.join(REPO, 'test/fixtures/flow/plan.md'), 'utf8'),
  '# Tasks\n\n- [ ] Write it <!-- id: a -->\n  - [x] `npm test`\n\n| AC-007 | It works. |\n1. **AC-8** (changed): Sums.\n',
];
export const SECRETS = [
  ...SECRET_KINDS.map((kind) => `export API_TOKEN="${fakeSecret(kind)}" # ${kind}`),
  ...['mysql -uroot -phunter2 db', 'curl -u me:pw1 https://me:pw2@example.com', 'the password is hunter2', '密码是 a1'],
];
