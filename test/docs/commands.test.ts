import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { pages, shellLines } from './pages.ts';
import { isEndless, Scene, whyNotRun } from './scene.ts';

// The blocks of the command reference are the examples of `--help`, which test/cli/contract.test.ts runs.
const walks = pages
  .filter(({ name }) => name !== 'docs/commands.md')
  .map((page) => ({ name: page.name, lines: shellLines(page) }));
const all = walks.flatMap(({ lines }) => lines);
const skipped = all.filter(whyNotRun);

/** Types a line on a terminal, as a person who says yes to each question and takes each default. */
async function type(box, line: string) {
  const { child, output, done } = box.start('script', ['-qec', `stty cols 120 rows 50; ${line}`, '/dev/null'], {
    env: { SHELL: '/bin/bash' },
  });
  onTestFinished(() => void child.kill());
  let seen = 0;
  child.stdin.on('error', () => {});
  child.stdout.on('data', () => {
    const fresh = stripVTControlCharacters(output.stdout.slice(seen));
    const keys = isEndless(line) ? '\x03' : /◆[\s\S]*└/.test(fresh) && (/Yes \/ /.test(fresh) ? 'y' : '\r');
    if (!keys) return;
    seen = output.stdout.length;
    child.stdin.write(keys);
  });
  const { code, stdout } = await done;
  return { code: isEndless(line) && !/error:/.test(stdout) ? 0 : code, text: stripVTControlCharacters(stdout) };
}

test(`${all.length - skipped.length} of the ${all.length} shell lines in the docs are run, and the rest only parsed`, () => {
  expect(skipped.filter((line) => /\btack /.test(line)).length).toBeLessThan(all.length / 10);
});

test.for(walks.filter(({ lines }) => !lines.every(whyNotRun)))(
  'the commands of $name succeed, in order',
  async ({ lines }) => {
    const scene = await Scene.open();
    for (const line of lines.filter((each) => !whyNotRun(each))) {
      const { code, text } = await type(scene.box, await scene.prepare(line));
      expect(code, `$ ${line}\n${text}`).toBe(0);
    }
  },
);
