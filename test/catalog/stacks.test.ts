import { expect, test } from 'vitest';
import { detectStacks } from '../../src/catalog/stacks.ts';
import { sandbox } from '../support/index.ts';

test.each([
  [
    ['a.py', 'b/c.d.py', 'b/main.go'],
    ['python', 'go'],
  ],
  [
    ['api/Gemfile', 'ops/Dockerfile.dev', 'ops/k8s/web/pod.yml'],
    ['ruby', 'docker', 'kubernetes'],
  ],
  [['notes.py.txt', 'old.go/README', 'MyGemfile', 'py'], []],
])('the files %j show the stacks %j', async (names, stacks) => {
  const box = sandbox({ files: Object.fromEntries(names.map((name) => [name, ''])) });
  expect(await detectStacks(box.host, box.project)).toEqual(stacks);
});
