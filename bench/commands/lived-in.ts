import { addPastRuns } from '../../test/dashboard/history.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { succeeded } from '../measure.ts';
import { corpus, writeNotes } from '../memory/corpus.ts';

const times = (amount: number, make) => Array.from({ length: amount }, (_, i) => make(i));

/** A project after some weeks of use. Each amount is multiplied by `scale`. */
export function livedIn(scale: number) {
  const sources = times(500 * scale, (i) => [`src/part${i % 50}/file${i}.ts`, `export const n${i} = ${i};\n`]);
  const box = new Sandbox({ files: { 'package.json': '{"scripts":{"test":"true"}}', ...Object.fromEntries(sources) } });
  succeeded(box.tack(['setup', '--yes', '--target', 'claude,gemini']));
  box.commit();
  writeNotes(box, times(100 * scale, corpus().note));
  addPastRuns(box, 100 * scale);
  box.write({ '~/tasks.md': times(100 * scale, (i) => `- [ ] \`$ true ${i}\`\n`).join('') });
  succeeded(box.tack(['daemon', 'pause']));
  succeeded(box.tack(['task', 'import', box.path('~/tasks.md')]));
  succeeded(box.tack(['cron', 'add', '0 9 * * *', '--shell', 'true', '--yes']));

  const { hooks } = JSON.parse(box.read('.claude/settings.json'));
  for (let turn = 0; turn < 10 * scale; turn++) {
    const send = (hook_event_name: string, fields = {}) => {
      const input = JSON.stringify({ session_id: `s${turn >> 2}`, cwd: box.project, hook_event_name, ...fields });
      succeeded(box.run('/bin/sh', ['-c', hooks[hook_event_name][0].hooks[0].command], { input }));
    };
    send('UserPromptSubmit', { prompt: `Add note ${turn}.` });
    for (const [file, text] of sources.slice(3 * turn, 3 * turn + 3)) {
      const tool_input = { file_path: box.path(file), content: `${text}// Note ${turn}.\n` };
      const call = { tool_name: 'Write', tool_input, tool_use_id: `${turn} ${file}` };
      send('PreToolUse', call);
      box.write({ [file]: tool_input.content });
      send('PostToolUse', call);
    }
    send('Stop');
  }
  return box;
}
