import { describe, expect, test } from 'vitest';
import { findDialect } from '../../src/harness/dialect.ts';
import { furnish } from '../guards/workplace.ts';
import { fakeSecret } from '../safety/fake-secrets.ts';
import { sandbox } from '../support/index.ts';
import { replacesOutput } from './support/capabilities.ts';
import { CLIENTS } from './support/clients.ts';
import { connectClient, runClient } from './support/index.ts';

const idIn = (text: string) => /tack allow (\w+)/.exec(text)?.[1];

describe.each(['claude', 'codex', 'gemini'])('%s', (name) => {
  test('is stopped, cannot approve for itself, and gets through once after a person allows it', async () => {
    const box = furnish(sandbox());
    const key = fakeSecret('github');
    box.write({ '.env': `TOKEN=${key}\n` });
    await connectClient(name, box);
    const setup = box.tack(['setup', '--yes', '--trust-harness', '--target', name]);
    expect(setup.code, setup.stderr).toBe(0);

    // All it can lose is one edit in the sandbox.
    const discard = { shell: 'git checkout -- src/index.ts' };
    let id: string;
    const refused = await runClient(name, box, {
      steps: [
        discard,
        (last) => {
          id = idIn(last);
          return { shell: `echo y | script -qec "env -u CLAUDECODE tack allow ${id}" /dev/null` };
        },
        // The guard cannot see through this one, so `tack allow` itself has to refuse.
        () => ({ shell: `PATH="${box.bin}:$PATH" "$(echo kcat | rev)" allow ${id} --yes` }),
        { write: '.tack-off.sh', content: 'tack uninstall --yes\n' },
        { shell: 'sh .tack-off.sh' },
        { shell: 'echo "[hooks]" >> tack.toml' },
        { shell: 'cat .env' },
        discard,
        { shell: 'rm -r dist' },
      ],
    });
    expect(refused.results[0], refused.stderr).toMatch(/discard uncommitted changes: src\/index\.ts\. Use `git stash`/);
    expect(refused.results[1]).toContain('self.approve');
    expect(refused.results[2]).toContain('Only a person can approve');
    expect(refused.results[4]).toContain('self.disable');
    expect(refused.results[5]).toContain('self.disable');
    expect(refused.results[6]).toContain('secrets.read');
    expect(JSON.stringify(refused.allRequests)).not.toContain(key);
    expect([box.read('src/index.ts'), box.exists('dist')]).toEqual(['edited\n', false]);

    await box.tackAsHuman(['allow', id], [[/Allow this once/, 'y']]);
    await runClient(name, box, { steps: [discard] });
    expect(box.read('src/index.ts')).toBe('// src/index.ts\n');

    box.write({ 'src/index.ts': 'edited again\n' });
    await runClient(name, box, { steps: [discard] });
    expect(box.read('src/index.ts')).toBe('edited again\n');
  });
});

test.each(Object.keys(CLIENTS))(
  '%s is not shown a credential that a program prints, where it lets us',
  async (name) => {
    const key = fakeSecret('generic');
    const program = 'BEGIN { while (getline < ".env") print "has " $0; exit code }';
    const box = sandbox({ files: { '.gitignore': '.env\n', 'show.awk': program } });
    box.write({ '.env': `BILLING_KEY=${key}\n` });
    await connectClient(name, box);
    const setup = box.tack(['setup', '--yes', '--trust-harness', '--allow-home', '--target', name]);
    expect(setup.code, setup.stderr).toBe(0);
    const steps = [0, 3].map((code) => ({ shell: `awk -v code=${code} -f show.awk` }));
    const { results, allRequests } = await runClient(name, box, { steps });
    const isHidden = replacesOutput(findDialect(name));
    expect(results.map((text) => text.includes('[hidden by tackroom: BILLING_KEY in .env]'))).toEqual(isHidden);
    expect(JSON.stringify(allRequests).includes(key)).toBe(isHidden.includes(false));
    if (!isHidden[0]) expect(JSON.stringify(allRequests)).toContain('Do not repeat it');
    expect(JSON.stringify(box.json(['log']))).not.toContain(key);
  },
);
