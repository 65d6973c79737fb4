import { hasFlow } from '../../flow/active.ts';
import { defineHook, LEVELS } from '../hook.ts';

const FLOW = /\bflow\b/;

export default defineHook({
  id: 'flow-gates',
  summary: 'In a flow, holds edits and commits until their evidence is recorded',
  levels: LEVELS,
  events: ['session-start', 'prompt', 'before-tool', 'after-tool', 'subagent-stop', 'stop'],
  tools: ['shell', 'edit', 'read', 'agent', 'mcp'],
  // Other gates would spend their one refusal on an edit that cannot be made yet.
  first: true,
  canWait: ({ call }, { host, config }) => !FLOW.test(call.command) && !hasFlow(host, config.project),
  run(event, context) {
    const mayNest =
      event.kind === 'before-tool' && event.agent && event.call.kind === 'shell' && FLOW.test(event.call.command);
    if (!mayNest && !hasFlow(context.host, context.config.project)) return undefined;
    return import('../../flow/gates/on-event.ts').then(({ onFlowEvent }) => onFlowEvent(event, context));
  },
});
