import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { interleave, report, succeeded } from '../measure.ts';
import { setUpProject } from '../project.ts';

const GATES = 'flow-gates,delivery-gate';

/** The gates' cost with and without a flow, and the commands' own cost around checks that do nothing. */
export default async function flow() {
  for (const size of [100, 10_000]) {
    const { box, hook } = await setUpProject(size, { '~/.config/tack/tack.toml': '[checks]\ntest = "true"\n' });
    try {
      const call =
        (tool_name: string, tool_input: object, off = '') =>
        () => {
          const event = { session_id: 'bench', cwd: box.project, tool_name, tool_input, tool_use_id: randomUUID() };
          for (const hook_event_name of ['PreToolUse', 'PostToolUse']) {
            const options = {
              input: JSON.stringify({ ...event, hook_event_name }),
              env: { TACK_DISABLED_HOOKS: `loop-detection,${off}` },
            };
            if (succeeded(box.run('sh', ['-c', hook], options)).stdout.includes('"deny"'))
              throw new Error(`${tool_name} was refused`);
          }
        };
      const write = { file_path: box.path('src/part0/file0.ts'), content: '// edited\n' };
      const calls = { edit: call('Write', write), 'shell call': call('Bash', { command: 'ls' }) };
      const shell = { 'sh -c true, twice': () => [1, 2].map(() => box.run('sh', ['-c', 'true'])) };
      calls.edit();
      while (!box.json(['engine', 'status']).running) await sleep(100);
      const idle = await interleave({ ...shell, 'edit, gates off': call('Write', write, GATES), ...calls }, 31);
      report(`No flow, ${size} files`, idle, 'sh -c true, twice');

      succeeded(box.tack(['flow', 'start', 'refine-code', 'tidy', '--size', 'trivial']));
      succeeded(box.tack(['flow', 'next']));
      report(`In a flow, ${size} files`, await interleave({ ...shell, ...calls }), 'sh -c true, twice');
      const commands = await interleave({
        'node -e 0': () => box.run('node', ['-e', '0']),
        'flow status': () => succeeded(box.tack(['flow', 'status'])),
        verify: () => succeeded(box.tack(['verify'])),
      });
      report(`Workflow commands, ${size} files`, commands, 'node -e 0');
    } finally {
      box.remove();
    }
  }
}
