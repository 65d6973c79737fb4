import { hasFlow } from '../../flow/active.ts';
import type { CallOf, EventOf } from '../../harness/events.ts';
import { defineHook, type HookContext } from '../hook.ts';

/** Spares most commands the shell analysis. */
const MAY_STAGE = /\bgit\b.*\b(?:add|commit)\b/s;

export default defineHook({
  id: 'format',
  summary: "At stop and before `git add`, formats the files that the agent changed with the project's formatter",
  eccIds: ['stop:format-typecheck', 'post:quality-gate', 'post:edit:accumulator'],
  levels: ['standard', 'strict'],
  events: ['before-tool', 'stop'],
  tools: ['shell'],
  // A later gate must see the tree as formatted.
  first: true,
  run(event, context) {
    const isVerifying = event.kind !== 'stop' && /\btack\s+(?:flow\s+next|verify)\b/.test(event.call.command);
    // In a flow, formatting later would void the verification and the review.
    const isDue =
      isVerifying ||
      ((event.kind === 'stop' || MAY_STAGE.test(event.call.command)) && !hasFlow(context.host, context.config.project));
    return isDue && context.trusted ? format(event, context, isVerifying) : undefined;
  },
});

async function format(
  event: EventOf<'stop'> | { call: CallOf<'shell'>; kind: 'before-tool' },
  context: HookContext,
  isVerifying: boolean,
) {
  const { host, config } = context;
  const isStop = event.kind === 'stop';
  if (!isStop && !isVerifying && !(await import('../checks/staging.ts')).stagesAsItIs(event.call, host))
    return undefined;
  const { formatChanges } = await import('../checks/format.ts');
  // Formatting the plan would void its approval.
  const plan = isVerifying ? (await import('../../flow/desk.ts')).readFlow(host, config)?.planFile : undefined;
  return formatChanges(context, isStop, plan);
}
