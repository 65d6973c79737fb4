import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sandbox } from '../../test/support/sandbox.ts';
import { interleave, report, succeeded } from '../measure.ts';
import { setUpProject } from '../project.ts';

/** Each is only judged, never run. True for those that are stopped. */
const LINES = {
  'npm test && git status': false,
  'rm -rf node_modules': false,
  "find . -name '*.pyc' -delete": false,
  'git commit -am work': false,
  'git reset --hard': true,
};

function judge(box: Sandbox, hook: string, command: string): boolean {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() };
  const input = JSON.stringify({ session_id: randomUUID(), cwd: box.project, hook_event_name: 'PreToolUse', ...call });
  const env = { TACK_DISABLED_HOOKS: 'checkpoint' };
  return succeeded(box.run('sh', ['-c', hook], { input, env })).stdout.includes('permissionDecision');
}

export default async function guards() {
  for (const size of [100, 10_000]) {
    const { box, hook } = await setUpProject(size);
    try {
      box.write({ 'src/part0/file0.ts': 'edited\n' });
      judge(box, hook, 'true');
      while (!box.json(['engine', 'status']).running) await sleep(100);
      const judged = Object.entries(LINES).map(([line, isStopped]) => [
        line,
        () => {
          if (judge(box, hook, line) !== isStopped) throw new Error(`Unexpected verdict on ${line}`);
        },
      ]);
      const times = await interleave({
        'sh -c true': () => box.run('sh', ['-c', 'true']),
        ...Object.fromEntries(judged),
      });
      report(`Guard verdict, ${size} files`, times, 'sh -c true');
    } finally {
      box.remove();
    }
  }
}
