import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { outsidePackage } from '../../test/support/outside-package.ts';
import { Sandbox, TACK } from '../../test/support/sandbox.ts';
import { both, CALLS, FILES, installed, nextTurn, replay, stopReplaying } from '../hooks/calls.ts';
import { percentile, report, shuffled } from '../measure.ts';

const ROUNDS = 25;

export default async function hooksSuite() {
  const ecc = outsidePackage('ecc-universal', '2.0.0');
  const eccHooks = JSON.parse(fs.readFileSync(path.join(ecc, 'hooks/hooks.json'), 'utf8')).hooks;
  const safetyNet = path.join(outsidePackage('cc-safety-net', '2.4.5'), 'dist/bin/cc-safety-net.js');
  const safetyNetHooks = { PreToolUse: [{ hooks: [{ command: `node "${safetyNet}" hook --coding-cli` }] }] };
  const boxes = [];
  try {
    const { box, hooks } = await installed(boxes);
    const underBash = await installed(boxes);
    const large = await installed(boxes);
    // In a process of its own: starting a program takes longer from one that has grown.
    const grow = path.join(import.meta.dirname, '../hooks/grow.ts');
    execFileSync(process.execPath, [...process.execArgv, grow, large.box.project, large.box.data]);
    // Git would otherwise pack the new objects in the background, in the middle of the timings.
    large.box.git('config', 'gc.auto', '0');
    large.box.commit();
    // The next checkpoint takes in all the new files, once and in the background.
    await replay(large.box, large.hooks, 'edit');
    const meanwhile = [];
    for (const end = Date.now() + 20_000; Date.now() < end; await sleep(100)) {
      meanwhile.push(await replay(large.box, large.hooks, 'read'));
    }
    const [median, slowest] = [0.5, 1].map((share) => percentile(meanwhile, share).toFixed(0));
    console.log(`\nWhile 50,000 new files are taken in, a read waits ${median} ms, and at most ${slowest} ms.`);
    // The timed calls belong to a turn that did not itself write 50,000 files.
    for (const each of [{ box, hooks }, underBash, large]) nextTurn(each.box, each.hooks);
    await sleep(5000);
    const peers = new Sandbox({ files: FILES });
    boxes.push(peers);

    for (const kind of Object.keys(CALLS)) {
      const contenders = {
        'sh -c true': [box, both('true')],
        tackroom: [box, hooks],
        'tackroom, its background hook too': [box, hooks, { withAsync: true }],
        'An empty Node script': [box, both('node empty.js')],
        'tackroom, 1,000,000 events and 50,000 files': [large.box, large.hooks],
        'tackroom, one-shot': [box, both(`node "${TACK}" hook claude`)],
        'tackroom, from bash': [underBash.box, underBash.hooks, { shell: '/bin/bash' }],
        'cc-safety-net (before only)': [peers, safetyNetHooks],
        'ECC, standard': [peers, eccHooks, { env: { CLAUDE_PLUGIN_ROOT: ecc } }],
        'ECC, its background hooks too': [peers, eccHooks, { env: { CLAUDE_PLUGIN_ROOT: ecc }, withAsync: true }],
      };
      const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
      for (let round = 0; round <= ROUNDS; round++) {
        for (const [name, [where, registered, options]] of shuffled(Object.entries(contenders))) {
          // An agent's calls are a model's answer apart, so each starts on a machine at rest.
          await sleep(30);
          times[name].push(await replay(where, registered, kind, options));
        }
      }
      const medians = Object.fromEntries(
        Object.entries(times).map(([name, list]) => [name, percentile(list.slice(1), 0.5)]),
      );
      report(`Wait for one ${kind} call, before plus after`, medians, 'tackroom');
      const oneShot = medians['tackroom, one-shot'] / medians['An empty Node script'];
      console.log(`\nOne-shot takes ${oneShot.toFixed(2)} times an empty Node script.`);
    }
  } finally {
    stopReplaying();
    for (const box of boxes) box.remove();
  }
}
