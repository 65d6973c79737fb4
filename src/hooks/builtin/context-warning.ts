import * as is from '../../base/shape.ts';
import { defineHook } from '../hook.ts';
import { currentUsage, percentUsed } from '../usage.ts';

/** Percent left. */
const STEPS = [35, 15];

export default defineHook({
  id: 'context-warning',
  summary: 'Warns when 35% and 15% of the context window are left',
  eccIds: ['post:ecc-context-monitor'],
  levels: ['standard', 'strict'],
  events: ['after-tool'],
  canWait: () => true,
  run(event, { state }) {
    const used = event.agent ? undefined : percentUsed(currentUsage(event, state));
    if (used === undefined) return undefined;
    const step = STEPS.filter((left) => 100 - used <= left).length;
    const warned = state.get('context-warning', is.number) ?? 0;
    // Only a compaction brings it down this far.
    if (warned > 0 && used < 50) state.set('context-warning', 0);
    if (step <= warned || !state.set('context-warning', step)) return undefined;
    const fact = `${100 - used}% of the context window is left.`;
    const advice =
      step === 1 ? 'Keep reads and output small.' : 'Write down any open work that should outlast a compaction.';
    return { context: `${fact} ${advice} Carry on with the task.`, notice: `tackroom: ${fact}` };
  },
});
