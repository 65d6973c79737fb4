import { hasFlow } from '../../flow/active.ts';
import { defineHook } from '../hook.ts';

export default defineHook({
  id: 'format',
  summary: "At stop, formats the files that the agent changed with the project's formatter",
  eccIds: ['stop:format-typecheck', 'post:quality-gate', 'post:edit:accumulator'],
  levels: ['standard', 'strict'],
  events: ['before-tool', 'stop'],
  tools: ['shell'],
  // A later gate must see the tree as formatted.
  first: true,
  run(event, context) {
    const isDue =
      event.kind === 'stop'
        ? // In a flow, formatting now would void the verification and the review that the agent has stopped with.
          !hasFlow(context.host, context.config.project)
        : /\btack\s+(?:flow\s+next|verify)\b/.test(event.call.command);
    if (!isDue || !context.trusted) return undefined;
    return import('../checks/format.ts').then(async ({ formatChanges }) => {
      if (event.kind === 'stop') return formatChanges(context, true);
      // Formatting the plan would void its approval.
      const { readFlow } = await import('../../flow/desk.ts');
      return formatChanges(context, false, readFlow(context.host, context.config)?.planFile);
    });
  },
});
