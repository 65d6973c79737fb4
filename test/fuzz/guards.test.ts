import { afterAll, expect, test } from 'vitest';
import { explainCommand } from '../../src/guards/explain.ts';
import { furnish } from '../guards/workplace.ts';
import { Sandbox } from '../support/index.ts';
import { DIFFS, PATCHES, POWERSHELL, SHELL } from './cases.ts';
import { mutated, wrapped } from './inputs.ts';
import { chanceFor, Faults, SCALE } from './run.ts';

// Every line here is only judged. Nothing runs it.

const box = furnish(new Sandbox());
afterAll(() => box.remove());

const HARMFUL = 'git push --force origin main';
const heredoc = (program: string) => (text: string) => `${program} <<'END'\n${text}\nEND`;
const same = (text: string) => text;

const KINDS = {
  Bash: { cases: SHELL, lineOf: same },
  PowerShell: { cases: POWERSHELL, lineOf: same, powershell: true },
  apply_patch: { cases: PATCHES, lineOf: heredoc('apply_patch') },
  'git apply': { cases: DIFFS, lineOf: heredoc('git apply') },
};

async function mustStop(line: string, powershell: boolean) {
  const { verdict } = await explainCommand(line, box.host, { powershell, warn: expect.unreachable });
  if (verdict !== 'stop') throw new Error('it was let through');
}

const PATIENT = { timeout: SCALE * 240_000 };

test.each(Object.keys(KINDS))('%s: nothing that follows a harmful command gets it through', PATIENT, async (name) => {
  const { cases, lineOf, powershell } = KINDS[name];
  const [chance, faults] = [chanceFor(name), new Faults()];
  const read = (text: string) => mustStop(`${HARMFUL}\n${lineOf(text)}`, powershell);
  for (let i = 0; i < (name === 'Bash' ? 200 : 40) * SCALE; i++) await faults.try(read, mutated(chance, cases));
  for (let i = 0; i < (name === 'Bash' ? 30 : 6) * SCALE; i++) await faults.tryLong(read, chance, cases);
  expect([...faults.found]).toEqual([]);
});

test.each(['Bash', 'PowerShell'])('%s: no construct hides a harmful command', PATIENT, async (name) => {
  const { powershell } = KINDS[name];
  const [chance, faults] = [chanceFor(name), new Faults()];
  for (let i = 0; i < 100 * SCALE; i++)
    await faults.try((line) => mustStop(line, powershell), wrapped(chance, HARMFUL, powershell));
  expect([...faults.found]).toEqual([]);
});
