// Replays a scripted conversation through the registered hook command, as Claude Code or Codex would send it.
import { randomUUID } from 'node:crypto';
import { structuredPatch } from 'diff';
import { expect } from 'vitest';
import { Agent } from './agent.ts';

export const read = (...files) => files.map((file) => ({ read: file }));
export const grep = (pattern, folder = '.') => ({ grep: pattern, folder });
export const edit = (file, from, to) => ({ edit: file, from, to });
export const write = (file, content) => ({ write: file, content });
/** Commands that are carried out, inside the sandbox. */
export const run = (...commands) => commands.map((command) => ({ run: command }));
/** A command whose program is not installed here: its output is made up, and `does` stands in for its effect. */
export const pretend = (command, output = '', does = undefined) => ({ pretend: command, output, does });
export const fails = (command, output) => ({ pretend: command, output, failed: true });
export const delegate = (prompt, ...steps) => ({ delegate: prompt, steps });

const textAfter = (box, step) => step.content ?? box.read(step.edit).replaceAll(step.from, () => step.to);

function shell(box, command) {
  const { code, stdout, stderr } = box.run('bash', ['-c', command]);
  expect(code, `${command}: ${stdout}${stderr}`).toBe(0);
  return stdout + stderr;
}

/** Does what the step does to the files, and returns what the agent would see. */
function carryOut(box, step) {
  if (step.read) return box.read(step.read);
  if (step.grep) return box.run('git', ['grep', '--untracked', '-nE', step.grep, step.folder ?? '.']).stdout;
  if (step.edit) expect(box.read(step.edit), step.edit).toContain(step.from);
  if (step.edit || step.write) return box.write({ [step.edit ?? step.write]: textAfter(box, step) }) ?? '';
  const output = shell(box, step.run ?? step.does ?? '');
  return step.output ?? output;
}

function patchOf(box, step) {
  const file = step.edit ?? step.write;
  const after = textAfter(box, step);
  const body = box.exists(file)
    ? [
        `*** Update File: ${file}`,
        ...structuredPatch(file, file, box.read(file), after).hunks.flatMap(({ lines }) => [
          '@@',
          ...lines.filter((line) => !line.startsWith('\\')),
        ]),
      ]
    : [`*** Add File: ${file}`, after.replace(/\n$/, '').replace(/^/gm, '+')];
  return ['*** Begin Patch', ...body, '*** End Patch', ''].join('\n');
}

const DIALECTS = {
  claude: {
    call(box, step) {
      const file_path = box.path(step.read ?? step.edit ?? step.write ?? step.folder ?? '.');
      if (step.read) return ['Read', { file_path }];
      if (step.grep) return ['Grep', { pattern: step.grep, path: file_path, output_mode: 'content' }];
      if (step.write) return ['Write', { file_path, content: step.content }];
      if (step.edit) return ['Edit', { file_path, old_string: step.from, new_string: step.to, replace_all: true }];
      if (step.delegate) return ['Agent', { prompt: step.delegate, subagent_type: 'general-purpose' }];
      return ['Bash', { command: step.run ?? step.pretend }];
    },
    result(step, text) {
      if (step.failed) return ['PostToolUseFailure', { error: `Exit code 1\n${text}` }];
      const shape = step.read ? { file: { content: text } } : step.grep ? { content: text } : { stdout: text };
      return ['PostToolUse', { tool_response: shape }];
    },
  },
  codex: {
    call(box, step) {
      if (step.read) return ['Bash', { command: `sed -n '1,220p' '${step.read}'` }];
      if (step.grep) return ['Bash', { command: `rg -n '${step.grep}' ${step.folder ?? '.'}` }];
      if (step.edit || step.write) return ['apply_patch', { command: patchOf(box, step) }];
      if (step.delegate) return ['collaborationspawn_agent', { task_name: 'task', message: step.delegate }];
      return ['Bash', { command: step.run ?? step.pretend }];
    },
    result: (step, text) => ['PostToolUse', { tool_response: step.edit || step.write ? 'Exit code: 0\n' : text }],
  },
};

/** `turns` maps each prompt to its steps. A refused step is carried out all the same, so that the rest still fits. */
export function converse(box, turns, harness = 'claude') {
  const agent = new Agent(box, { harness });
  const dialect = DIALECTS[harness];
  const replies = [];
  const send = (at, event, fields) => replies.push({ ...agent.send(agent.payload(event, fields)), at });
  let calls = 0;

  function take(step, who) {
    const [tool_name, tool_input] = dialect.call(box, step);
    const call = { ...who, tool_name, tool_input, tool_use_id: randomUUID() };
    const at = step.run ?? step.pretend ?? `${tool_name} ${step.read ?? step.edit ?? step.write ?? ''}`;
    send(at, 'PreToolUse', call);
    if (step.delegate) {
      const helper = { ...who, agent_id: randomUUID(), agent_type: 'general-purpose' };
      send(at, 'SubagentStart', helper);
      for (const inner of step.steps.flat()) take(inner, helper);
      send(at, 'SubagentStop', { ...helper, stop_hook_active: false, last_assistant_message: 'Done.' });
    }
    const [event, fields] = dialect.result(step, step.delegate ? 'Done.' : carryOut(box, step));
    send(at, event, { ...call, ...fields });
    calls++;
  }

  send('start', 'SessionStart', { source: 'startup' });
  for (const [prompt, steps] of Object.entries(turns)) {
    const turn = { [harness === 'codex' ? 'turn_id' : 'prompt_id']: randomUUID() };
    send(prompt, 'UserPromptSubmit', { ...turn, prompt });
    for (const step of steps.flat()) take(step, turn);
    send(`stop of ${prompt}`, 'Stop', { ...turn, stop_hook_active: false, last_assistant_message: `Done: ${prompt}` });
  }
  agent.send(agent.payload('PreCompact', { trigger: 'auto' }));
  agent.send(agent.payload('SessionEnd', { reason: 'exit' }));
  return { replies, calls, agent };
}
