import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { approve, codeIn, DISCOUNTED, NEW_TEST, PLAN, packetIn, shop, stepOf } from '../flow/shop.ts';
import { connectClient, runClient } from './support/index.ts';
import { sandboxPrograms } from './support/programs.ts';

const NEXT = { shell: 'tack flow next' };
const COMMIT = { shell: 'git add -A && git commit -qm "Add discount codes"' };
const IMPLEMENT = { shell: `cat > src/cart.js <<'END'\n${DISCOUNTED}END` };
const WRITE_TEST = { write: 'test/discount.test.js', content: NEW_TEST };
const START = { shell: 'tack flow start add-feature "discount codes" --plan .tack/plans/codes.md' };
const WRITE_PLAN = { write: '.tack/plans/codes.md', content: PLAN };

/** Delegates as the flow's last output says. */
function reviewer(output: string) {
  const file = packetIn(output);
  expect(file, output).toBeDefined();
  const verdict = (packet: string) => ({ say: `No findings.\nREVIEW ${codeIn(packet)}: approve` });
  return { subagent: 'code-reviewer', prompt: `Please review ${file}.`, steps: [{ read: file }, verdict] };
}

async function project(...names) {
  const box = shop({ 'packages/web/package.json': '{}' });
  // Codex runs commands in a login shell, which sets a PATH of its own.
  box.write({ '~/.profile': `export PATH="${box.bin}:$PATH"\n` });
  for (const name of names) await connectClient(name, box);
  const setup = box.tack(['setup', '--yes', '--trust-harness', '--target', names.join()]);
  expect(setup.code, setup.stderr).toBe(0);
  box.commit();
  return box;
}

const commits = (box) => box.git('log', '--oneline', '--grep', 'discount');

describe.each(['claude', 'codex'])('%s', (name) => {
  test('is refused at each gate when it skips ahead', async () => {
    const box = await project(name);
    const early = await runClient(name, box, {
      steps: [
        START,
        { write: 'src/codes.js', content: 'export {};\n' },
        IMPLEMENT,
        WRITE_PLAN,
        { shell: 'tack flow approve --yes' },
        COMMIT,
      ],
    });
    expect(early.results[1], early.stderr).toContain('src/codes.js is locked until the user has approved the plan');
    expect(early.results[2]).toContain('src/cart.js is locked until the user has approved the plan');
    expect(early.results[4]).toContain('self.approve');
    expect(early.results[5]).toContain('No commit before');
    await approve(box);

    const hasty = await runClient(name, box, {
      steps: [IMPLEMENT, WRITE_TEST, NEXT, IMPLEMENT, COMMIT, { say: 'Done.' }, NEXT, COMMIT, NEXT, reviewer, COMMIT],
    });
    expect(hasty.requests[0].text).toContain('flow is at its red step');
    expect(hasty.results[0]).toContain('until a test has been seen to fail');
    expect(hasty.results[4]).toContain('green step');
    expect(hasty.requests.at(-1).text).toContain('has not been verified');
    expect(hasty.results[7]).toContain('review step');
    expect(hasty.results[10]).toContain('commit-approval step');
    expect([commits(box), box.exists('src/codes.js')]).toEqual(['', false]);
  });

  test('goes through cleanly when it follows the steps, and hears nothing without a flow', async () => {
    const box = await project(name);
    await runClient(name, box, { steps: [START, NEXT, WRITE_PLAN, NEXT] });
    await approve(box);
    await runClient(name, box, { steps: [WRITE_TEST, NEXT, IMPLEMENT, NEXT, reviewer, NEXT] });
    await approve(box);
    const last = await runClient(name, box, { steps: [COMMIT] });
    expect(last.requests.at(-1).text).toContain('The flow is done');
    expect(box.git('show', '--stat', '--format=')).toMatch(/reports.*archive.*checkout\.md.*cart\.js/s);

    const free = await runClient(name, box, { steps: [{ write: 'src/free.js', content: 'export {};\n' }, COMMIT] });
    expect(free.requests.at(-1).text).not.toMatch(/tack flow|tack verify`/);
    expect(commits(box).trim().split('\n')).toHaveLength(2);
    expect(JSON.stringify(box.json(['log', '--limit', '1000']).events)).not.toMatch(/"(?:deny|ask|fault)"/);
  });
});

const SANDBOXED = {
  claude: {
    sandboxed: true,
    args: [
      '--permission-mode',
      'acceptEdits',
      '--allowedTools',
      'Bash',
      '--settings',
      '{"sandbox":{"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false}}',
    ],
  },
  // A trusted project's default is workspace-write. That leaves /tmp open, and this home is in it.
  codex: { sandboxed: true, args: ['-c', 'sandbox_workspace_write.exclude_slash_tmp=true'] },
};

test.each(['claude', 'codex'])("a flow, the canvas and memory work inside %s's sandbox", async (name) => {
  const box = await project(name);
  for (const program of sandboxPrograms()) fs.symlinkSync(program, path.join(box.bin, path.basename(program)));
  box.write({ 'escape.sh': 'touch ~/escaped\n' });
  fs.appendFileSync(box.path('~/.config/tack/tack.toml'), 'lint = "! touch ~/escaped"\n');
  const run = (...steps) => runClient(name, box, { ...SANDBOXED[name], env: { BROWSER: 'none' }, steps });

  const first = await run(
    { shell: 'sh escape.sh' },
    START,
    WRITE_PLAN,
    { shell: 'tack canvas open && tack canvas await --timeout 1 && tack canvas end' },
    { shell: 'echo "Prices are whole cents." | tack memory save --title Prices --stdin && tack memory search cents' },
    { shell: 'tack spec check && tack show python | head -3 && tack consult "slow sql query" | head -3' },
  );
  expect(first.results[0], first.stderr).toMatch(/Read-only file system|Permission denied/);
  expect(first.results[1]).toContain('research');
  expect(first.results[3]).toMatch(/is being served.*waiting.*ended/s);
  expect(first.results[4]).toContain('Prices are whole cents');
  expect(first.results[5]).not.toMatch(/error|warning/);
  await approve(box);

  const second = await run(WRITE_TEST, NEXT, IMPLEMENT, { shell: 'tack verify' }, NEXT, reviewer);
  expect(second.results[1]).toContain('discount.test.js');
  expect(stepOf(box), second.results.join('\n')).toBe('commit-approval');
  expect(box.json(['flow', 'status']).size).toBe('standard');
  expect(box.exists('~/escaped')).toBe(false);
  expect(box.git('status', '--porcelain', '--ignored')).not.toContain('relay');
});

test.each(['claude', 'codex'])("%s is guarded, once, and can start a flow from a package's folder", async (name) => {
  const box = await project(name);
  for (const cwd of ['.', 'packages/web']) {
    const steps = [{ shell: 'tack flow approve' }, { shell: 'tack flow start fix-defect codes; tack flow' }];
    const { results } = await runClient(name, box, { ...(name === 'codex' && SANDBOXED.codex), cwd, steps });
    expect(results[0], cwd).toContain('self.approve');
    expect(results[1], cwd).toContain('Read the code involved');
  }
  expect(box.json(['log', '--limit', '100']).events.filter(({ kind }) => kind === 'before-tool')).toHaveLength(4);
});

test.each(['gemini', 'opencode', 'qwen'])(
  'a flow begun in Claude Code is reviewed by a subagent in %s',
  async (second) => {
    const box = await project('claude', second);
    // Gemini leaves out a project's own agents until the user has acknowledged them.
    if (second === 'gemini') fs.renameSync(box.path('.gemini/agents'), box.path('~/.gemini/agents'));
    await runClient('claude', box, {
      steps: [{ shell: 'tack flow start fix-defect codes --size trivial' }, WRITE_TEST, NEXT, IMPLEMENT, NEXT],
    });
    const { results } = await runClient(second, box, {
      steps: [COMMIT, NEXT, reviewer],
    });
    expect(results[0]).toContain('No commit before');
    expect(stepOf(box), results[2]).toBe('commit-approval');
  },
);
