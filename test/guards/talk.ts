import { expect } from 'vitest';
import { Agent, startEngine } from '../hooks/agent.ts';
import { sandbox } from '../support/index.ts';

export const linesOf = (text: string) => text.split(/\n\s*/).filter(Boolean);

export async function conversation(files) {
  const box = sandbox({ files });
  await startEngine(box);
  const agent = new Agent(box);
  let latest = '';
  return {
    box,
    agent,
    turn(prompt: string, reply = 'Done.') {
      agent.stop(false, { last_assistant_message: reply });
      agent.prompt(prompt);
      latest = prompt;
    },
    /** A call that the agent made, with `effect` standing in for it. */
    did(command: string, effect = () => {}, stdout = '') {
      const call = agent.toolPayload('PreToolUse', 'Bash', { command });
      const reply = agent.send(call);
      effect();
      return { reply, result: agent.send({ ...call, hook_event_name: 'PostToolUse', tool_response: { stdout } }) };
    },
    judged(passes: string, stops = '') {
      for (const line of linesOf(passes)) expect.soft(agent.shell(line).reason, `${latest}: ${line}`).toBeUndefined();
      for (const line of linesOf(stops)) expect.soft(agent.shell(line).decision, `${latest}: ${line}`).toBe('ask');
    },
  };
}
