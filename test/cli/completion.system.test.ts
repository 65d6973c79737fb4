import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../support/index.ts';

const PROMPT = 'ready>';
// Each is turned on as docs/command-line.md says.
const SHELLS = {
  bash: { '~/.bashrc': `PS1='${PROMPT}'\neval "$(tack completion bash)"\n` },
  zsh: { '~/.zshrc': `PS1='${PROMPT}'\nbindkey -e\neval "$(tack completion zsh)"\n` },
  'zsh, from a file': {
    '~/.zshrc': `PS1='${PROMPT}'\nbindkey -e\ntack completion zsh > ~/_tack\nfpath+=~\nautoload -Uz compinit && compinit -u\n`,
  },
  fish: {
    // Without this folder, fish reads every manual page in the background.
    '~/.local/share/fish/generated_completions/.keep': '',
    '~/.config/fish/config.fish': `function fish_prompt; echo '${PROMPT}'; end\ntack completion fish | source\n`,
  },
};

const CASES = [
  ['tack unins', 'tack uninstall'],
  ['tack runs mer', 'tack runs merge'],
  ['tack setup --trust-h', 'tack setup --trust-harness'],
  ['tack scan --fail-on cri', 'tack scan --fail-on critical'],
  ['tack scan --format=sar', 'tack scan --format=sarif'],
  ['tack setup --target claude,gem', 'tack setup --target claude,gemini'],
  ['tack setup --with module:datab', 'tack setup --with module:database'],
  ['tack run "two words" --harness cla', 'tack run two words --harness claude'],
  ['tack scan 计划', 'tack scan 计划 one.md'],
  ['tack doctor --dir pack', 'tack doctor --dir packages/'],
  ['tack show zzz', 'tack show zzz'],
  ["tack consult '$(touch made)' --kind ag", 'tack consult $(touch made) --kind agent'],
];

test.each(Object.entries(SHELLS))('Tab completes in %s', async (name, startUp) => {
  const [shell] = name.split(',');
  const box = sandbox({ files: { ...startUp, '计划 one.md': '', 'packages/a': '', 'packing.txt': '', out: '' } });
  const { child, output, done } = box.start('script', ['-qec', `stty cols 200 rows 50; ${shell} -i`, '/dev/null'], {
    env: { TERM: 'xterm' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const eventually = (read) => expect.poll(read, { timeout: 60_000 });
  const lines = () => box.read('out').split('\n').slice(0, -1);

  for (const [i, [typed, expected]] of CASES.entries()) {
    await eventually(() => output.stdout).toContain(PROMPT);
    // Ctrl-A then puts `echo` before the line, so that what Tab made of it is printed and not run.
    child.stdin.write(`${typed}\t\x01echo >>out \r`);
    await eventually(lines).toHaveLength(i + 1);
    expect(lines()[i].replace(/\/$/, '')).toBe(expected.replace(/\/$/, ''));
  }
  child.stdin.write('exit\r');
  await done;
  expect(box.exists('made')).toBe(false);
});
