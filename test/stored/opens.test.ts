import { describe, expect, test } from 'vitest';
import { Agent } from '../hooks/agent.ts';
import { ok } from '../packs/support.ts';
import { sandbox } from '../support/index.ts';
import { RELEASES, restoreSample } from './sample.ts';
import { PROJECT_FILES, REFUSED } from './tour.ts';

describe.each(RELEASES)('what %s stored', (release) => {
  function restored() {
    const box = restoreSample(sandbox({ git: false }), release);
    return { box, says: (line: string) => ok(box.tack(line.split(' '))).stdout };
  }

  test('installs: settings, lock, ledgers, trust, the pack cache, consent, exports and a scan baseline', () => {
    const { box, says } = restored();
    expect(says('list-installed')).toMatch(/Claude Code.*release.*alpha.*Gemini CLI/s);
    expect(says('trust --dry-run')).toContain('is trusted');
    expect(says('pack list')).toContain('file:///packs/kit');
    expect(new Agent(box).shell('ls forbidden').reason).toContain('Not that one');
    expect(says('scan ../risky --baseline ../risky/baseline.json')).toContain('in the baseline');
    says('export --format claude-plugin --without hooks,release --out ../exported --yes');
    expect(box.exists('~/exported/claude-plugin/skills/release')).toBe(false);

    says('sync --yes');
    expect(box.read('.claude/skills/alpha/SKILL.md')).toContain('How to alpha.');
    says('uninstall --yes');
    says('uninstall --yes --scope user');
    for (const file of ['.claude/settings.json', '~/.config/tack/tack.toml'])
      expect(box.read(file)).toBe(PROJECT_FILES[file]);
    expect([box.exists('.claude/skills'), box.exists('~/.gemini')]).toEqual([false, false]);
  });

  test('hooks: the log and its queue, conversation state, allowances and checkpoints', () => {
    const { box, says } = restored();
    const texts = box.json(['log', '--limit', '1000']).events.map(({ text }) => text);
    expect(texts).toEqual(expect.arrayContaining(['Write the shipping rates', 'The rates are written.', 'git status']));
    const earlier = Object.assign(new Agent(box), { session: 'notes-1' });
    expect(earlier.start('resume').context ?? '').not.toContain('tack-instincts');

    expect(box.json(['allow']).refusals).toMatchObject([{ call: REFUSED[1] }]);
    const guarded = new Agent(box, { harness: 'gemini' });
    expect([1, 2].map(() => /hooks\.skip/.test(guarded.shell(REFUSED[0]).reason))).toEqual([false, true]);

    expect(says('diff 2')).toMatch(/Write the shipping rates.*\+Flat: 5/s);
    says('undo 2 --yes');
    expect(box.exists('rates.txt')).toBe(false);
  });

  test('memories, summaries, instincts and the mark of a migration', () => {
    const { box, says } = restored();
    const { results } = box.json(['memory', 'search', 'Redis']);
    expect(results.map(({ scope }) => scope).sort()).toEqual(['project', 'team', 'user']);
    expect(says(`memory read ${results[0].id}`)).toContain('不用 Redis。');
    expect(says('memory list')).toMatch(/Prices are whole cents.*Finish login.*Vim/s);
    expect(says('sessions show notes-1')).toMatch(/Write the shipping rates.*rates\.txt/s);
    expect(says('sessions show 1a2b')).toContain('Rounding is still wrong for yen.');
    expect(box.json(['instincts', '--all']).instincts).toMatchObject([
      { action: 'Run make generate.', status: 'accepted' },
      { action: 'Name tests for behaviour.', scope: 'global' },
      { action: 'Run `pnpm test` instead.', confirmations: 2 },
    ]);
    expect(new Agent(box).shell('npm test').reason).toContain('pnpm test');
    expect(box.json(['doctor']).findings.filter(({ subject }) => subject === 'ecc')).toEqual([]);
  });

  test('flows, plans, specs and the canvas', () => {
    const { box, says } = restored();
    expect(box.json(['flow', 'status']).step).toBe('red');
    expect(says('canvas await docs/gifts.md --all --timeout 1')).toMatch(/Cards must expire.*approved/s);
    expect(says('spec list')).toMatch(/AC-001.*The code TEN takes a tenth off/);
    expect(says('flow report')).toContain('A card lowers the total.');
  });

  test('runs, their worktrees, evaluations and the queue', () => {
    const { box, says } = restored();
    const [, id] = /^(\w+) +succeeded.*Write done\.txt/m.exec(says('runs'));
    expect(says(`runs logs ${id}`)).toContain('It is done.');
    expect(says(`runs diff ${id}`)).toContain('+Done.');
    expect(says('cost')).toContain('$0.03');
    const [evaluation] = /^\w+/.exec(box.run('ls', [`${box.data}/evals`]).stdout);
    expect(box.json(['eval', '--resume', evaluation]).trials).toMatchObject([{ task: 'greet', outcome: 'passed' }]);

    expect(says('task show 1 --log')).toContain('Counted 3 rows');
    expect(says('cron list')).toMatch(/leap.*0 8 29 2 \*.*Sum up the commits/);
    expect(says('route list')).toMatch(/alert.*bearer/);
    expect(says('task list')).toMatch(/waiting.*queued.*succeeded.*paused/s);
    says('cron remove leap --yes');
    says('daemon resume');
    says('daemon start');
    expect(box.json(['task', 'show', '3', '--wait'])).toMatchObject({ state: 'succeeded', result: 'Second' });
  });
});
