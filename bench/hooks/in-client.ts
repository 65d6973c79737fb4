// Times shell calls in the real Claude Code, from the mock model's answer to the next request. The clients take turns.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLIENTS } from '../../test/clients/support/clients.ts';
import { wireClient } from '../../test/clients/support/wiring.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { percentile, report, succeeded } from '../measure.ts';
import { both } from './calls.ts';

const WARM_UP = 10;
const CALLS = 100;
/** Long enough for the hooks that a client has left running. */
const REST_MS = { ECC: 900 };

const [ecc] = process.argv.slice(2);
const { PreToolUse, PostToolUse } = JSON.parse(fs.readFileSync(path.join(ecc, 'hooks/hooks.json'), 'utf8')).hooks;
const contenders = {
  'No hooks': {},
  'sh -c true': both('true'),
  tackroom: undefined,
  ECC: { PreToolUse, PostToolUse },
};

let line = Promise.resolve();

/** Waits for the machine, and returns the way to give it up. */
function turn(): Promise<() => void> {
  return new Promise((granted) => {
    line = line.then(() => new Promise<void>((release) => granted(release)));
  });
}

async function medianCall(name: string, hooks, box: Sandbox) {
  succeeded(box.tack(['setup', '--yes', '--target', 'claude']));
  const settings = JSON.parse(box.read('.claude/settings.json'));
  box.write({ '.claude/settings.json': JSON.stringify({ ...settings, hooks: hooks ?? settings.hooks }) });
  const times: number[] = [];
  let last: { start: number; release(): void } | undefined;
  const step = (i: number) => async (result: string) => {
    if (last && i > WARM_UP) times.push(performance.now() - last.start);
    if (i > WARM_UP && !result.includes(`part${i - 1}`)) throw new Error(`${name} did not run the command: ${result}`);
    await sleep(REST_MS[name] ?? 120);
    last?.release();
    if (i === WARM_UP + CALLS) return { say: 'Done.' };
    last = { release: await turn(), start: performance.now() };
    return { shell: `git status --short && echo part${i}` };
  };
  const model = await wireClient('claude', box);
  model.script(Array.from({ length: WARM_UP + CALLS + 1 }, (_, i) => step(i)));
  const options = { env: { CLAUDE_PLUGIN_ROOT: ecc } };
  const { child, done } = box.start(path.join(box.bin, 'claude'), CLIENTS.claude.headless('Go.', []), options);
  child.stdin.end();
  const result = await done;
  model.stop();
  last?.release();
  if (model.failure) throw model.failure;
  succeeded(result);
  return [name, percentile(times, 0.5)];
}

const boxes = Object.keys(contenders).map(() => new Sandbox({ files: { 'package.json': '{}' } }));
try {
  const calls = Object.entries(contenders).map(([name, hooks], i) => medianCall(name, hooks, boxes[i]));
  const [[, bare], ...hooked] = await Promise.all(calls);
  const added = Object.fromEntries(hooked.map(([name, ms]) => [name, ms - bare]));
  report(`Added to a shell call, which takes ${bare.toFixed(0)} ms without hooks`, added, 'tackroom');
} finally {
  for (const box of boxes) box.remove();
}
