import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../hooks/agent.ts';
import { instinctFile, memoryFile } from '../migrate/ecc-data.ts';
import { ok } from '../packs/support.ts';
import { type Sandbox, sandbox } from '../support/index.ts';
import { RELEASES, restoreSample } from './sample.ts';

const POINTS = Number(process.env.TACK_FUZZ ?? 1);

/** Writes to fail at, spread evenly. */
const pointsAmong = (changes: number) =>
  new Set(Array.from({ length: POINTS }, (_, i) => Math.ceil((changes * (i + 0.6)) / POINTS)));

const PRELOAD = `--require "${path.join(import.meta.dirname, 'interrupt.cjs')}"`;

const titles = (box: Sandbox) => [...new Set(box.json(['memory', 'list']).results.map(({ title }) => title))].sort();

const JOBS = {
  'setup --yes --target codex,gemini --with skill:api-design': {},
  'sync --yes': {
    prepare: (box) =>
      box.write({ '.tack/skills/release/SKILL.md': `${box.read('.tack/skills/release/SKILL.md')}More.\n` }),
  },
  'uninstall --yes': {},
  'memory save --title Caching --body None.': { look: titles },
  'memory save --scope team --title Caching --body None.': { look: titles, ignore: /notes\/mem_\w+\.md$/ },
  'memory update mem_ecc --title Neovim': { look: titles },
  'memory promote mem_ecc --to project --yes': {
    look: (box) => box.json(['memory', 'list', '--scope', 'project']).results.length,
  },
  'undo 4 --yes': {
    prepare(box) {
      const agent = new Agent(box, { env: { TACK_ENGINE: 'off' } });
      agent.prompt('Write the notes');
      agent.shell('./rewrite');
      box.write({ 'a.md': 'A\n', 'rates.txt': 'Flat: 6\n', 'docs/gifts.md': 'Gone\n' });
      agent.after('Bash', { command: './rewrite' });
      agent.stop(true);
    },
  },
  'migrate ecc --yes --no-setup': {
    prepare: (box) =>
      box.write({
        '~/.ecc/memory/decisions/mem_two.md': memoryFile('mem_two', 'user', 'Trunk'),
        '~/.local/share/ecc-homunculus/instincts/personal/clock.yaml': instinctFile('clock', 'Seed the clock.'),
      }),
    look: (box) => [titles(box), box.json(['instincts']).instincts.map(({ id }) => id)],
  },
  'flow abort --yes': { look: (box) => box.tack(['flow', 'report']).stdout.split('\n')[0] },
};

test.each(Object.keys(JOBS))(
  'tack %s, killed or out of space, is finished by the next run',
  { timeout: 3_600_000 },
  (line) => {
    const { prepare, look, ignore } = JOBS[line];
    const box = restoreSample(sandbox({ git: false }), RELEASES.at(-1));
    // The pack cache is from another build, so it is read again now, and not during the job.
    ok(box.tack(['sync', '--yes']));
    prepare?.(box);
    const start = path.join(box.root, 'start');
    box.run('cp', ['-a', box.home, start]);
    const run = (INTERRUPT: string) => {
      fs.rmSync(box.home, { recursive: true });
      box.run('cp', ['-a', start, box.home], { cwd: box.root });
      return box.tack(line.split(' '), { env: { NODE_OPTIONS: PRELOAD, INTERRUPT } });
    };
    const outcome = () => [Object.entries(box.snapshot()).filter(([name]) => !ignore?.test(name)), look?.(box)];
    const changes = Number(/changes: (\d+)/.exec(ok(run('count 0')).stderr)[1]);
    const expected = outcome();

    for (const how of ['kill', 'full']) {
      for (const point of pointsAmong(changes)) {
        const { code, stdout, stderr } = run(`${how} ${point}`);
        const where = `${how} at ${point} of ${changes}`;
        if (how === 'kill') expect.soft(code, where).toBe(null);
        else if (code !== 0)
          expect.soft(stdout + stderr, where).toMatch(/disk is full.*(?:Free some space|Put that right)/s);
        // It may say that there is nothing left to do.
        const again = box.tack(line.split(' '));
        expect.soft(outcome(), `${where}: ${again.stderr}`).toEqual(expected);
      }
    }
  },
);
