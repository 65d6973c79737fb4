import { defineHook } from '../hook.ts';

export default defineHook({
  id: 'leftovers',
  summary: 'At stop, flags debug prints and risky constructs that the agent added',
  eccIds: ['stop:check-console-log', 'post:edit:console-warn'],
  levels: ['standard', 'strict'],
  events: ['before-tool', 'stop'],
  tools: ['edit'],
  async run(event, context) {
    const leftovers = await import('../checks/leftovers.ts');
    if (event.kind === 'stop') return leftovers.flagLeftovers(context, event);
    leftovers.noteExisting(event.call.changes, context);
    return undefined;
  },
});
