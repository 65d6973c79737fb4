import { hasFlow } from '../../flow/active.ts';
import { defineHook } from '../hook.ts';

const STAGES = /\bgit\s+(?:add\b|commit\b[^\n'"]*\s(?:-[a-z]*a|--all\b))/;
/** An edit earlier in the line was written for the text as it is now. */
const EDITS = /\b(?:(?:sed|perl) +-\w*i|python3? +(?:-c? |<<)|patch +[-<]|git apply)/;

function stagesChanges(line: string): boolean {
  const at = line.search(STAGES);
  return at >= 0 && !EDITS.test(line.slice(0, at));
}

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
      ((event.kind === 'stop' || stagesChanges(event.call.command)) && !hasFlow(context.host, context.config.project));
    if (!isDue || !context.trusted) return undefined;
    return import('../checks/format.ts').then(async ({ formatChanges }) => {
      if (!isVerifying) return formatChanges(context, event.kind === 'stop');
      // Formatting the plan would void its approval.
      const { readFlow } = await import('../../flow/desk.ts');
      return formatChanges(context, false, readFlow(context.host, context.config)?.planFile);
    });
  },
});
