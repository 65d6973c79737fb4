import * as is from '../../base/shape.ts';
import { defineHook } from '../hook.ts';
import { currentUsage } from '../usage.ts';

const DOLLARS = [5, 10, 50, 100, 250, 500];

export default defineHook({
  id: 'cost-warning',
  summary: 'Tells you when a conversation passes $5, $10, $50 and more, where the harness reports cost',
  eccIds: ['post:ecc-context-monitor'],
  offByEnvironment: (env) =>
    /^(?:0|false|no|off|disabled)$/i.test(env.ECC_CONTEXT_MONITOR_COST_WARNINGS ?? '')
      ? 'ECC_CONTEXT_MONITOR_COST_WARNINGS'
      : undefined,
  levels: ['standard', 'strict'],
  events: ['after-tool', 'stop'],
  canWait: () => true,
  run(event, { state }) {
    const cost = currentUsage(event, state).costUsd ?? 0;
    const step = DOLLARS.filter((dollars) => cost >= dollars).length;
    if (step <= (state.get('cost-warning', is.number) ?? 0) || !state.set('cost-warning', step)) return undefined;
    return { notice: `tackroom: this conversation has cost $${cost.toFixed(2)} so far, by the harness's own count.` };
  },
});
