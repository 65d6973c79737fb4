import * as is from '../../base/shape.ts';
import { findDialect } from '../../harness/dialect.ts';
import { defineHook, LEVELS } from '../hook.ts';

const SHOWN = 'recall:shown';

export default defineHook({
  id: 'recall',
  summary: 'Starts a conversation with the last summary, pending handoffs and relevant memories',
  eccIds: ['session:start'],
  offByEnvironment: ({ ECC_SESSION_START_CONTEXT: value = '' }) =>
    /^(?:off|0|false|none|disabled)$/i.test(value.trim()) ? `ECC_SESSION_START_CONTEXT=${value}` : undefined,
  levels: LEVELS,
  events: ['session-start', 'prompt'],
  async run(event, { host, config, state }) {
    const { harness, conversation, agent } = event;
    // Where a harness has no start event, the first prompt stands in for it.
    const hasStartEvent = findDialect(harness)?.events.some(({ kind }) => kind === 'session-start');
    if (agent || (event.kind === 'prompt' && hasStartEvent)) return undefined;
    const source = event.kind === 'prompt' ? 'startup' : event.source;
    const isEmptied =
      source === 'compact' || source === 'clear' || (conversation === 'unknown' && event.kind !== 'prompt');
    const before = isEmptied ? undefined : state.get(SHOWN, is.strings);
    if (before && source === 'startup') return undefined;

    const { startBudget } = await import('../../memory/start-budget.ts');
    const maxChars = startBudget(host, config);
    if (maxChars === 0) return undefined;
    const { startContext } = await import('../../memory/start-context.ts');
    const { text, shown } = startContext(host, config.project, {
      harness,
      conversation,
      source,
      maxChars,
      shown: before ?? [],
    });
    state.set(SHOWN, [...(before ?? []), ...shown]);
    return text === undefined ? undefined : { context: text };
  },
});
