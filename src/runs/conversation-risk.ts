import * as is from '../base/shape.ts';
import type { ToolKind } from '../harness/events.ts';
import type { EventStore } from '../hooks/log/store.ts';
import type { Risk } from './model.ts';
import { RiskMeter } from './risk.ts';

const RISK_EVENTS = 200;

/** Only these fields, and as one value: a list of conversations would otherwise spend its time on whole events. */
const CALLS = `SELECT json_group_array(json_patch('{}', json_object(
    'kind', kind, 'tool', tool, 'text', detail -> 'text', 'paths', detail -> 'paths',
    'decision', detail -> 'decision', 'outcome', detail -> 'outcome', 'output', detail -> 'output')) ORDER BY id) AS calls
  FROM (SELECT id, kind, tool, detail FROM events WHERE conversation = ? ORDER BY id DESC LIMIT ${RISK_EVENTS})
  WHERE kind IN ('before-tool', 'after-tool') AND json_valid(detail)`;

const isCall = is.record({
  kind: is.string,
  tool: is.optional(is.word<ToolKind>()),
  text: is.optionalString,
  paths: is.optional(is.strings),
  decision: is.optionalString,
  outcome: is.optionalString,
  output: is.optionalString,
});

/** The risk that a conversation's latest events show. A damaged one is passed over. */
export function conversationRisk(store: EventStore, conversation: string, root: string): Risk {
  const { calls } = store.prepared(CALLS).get(conversation) as { calls: string };
  const meter = new RiskMeter(root);
  for (const call of (JSON.parse(calls) as unknown[]).filter(isCall)) {
    const { kind, tool = 'other', text = '', paths, decision, outcome, output = '' } = call;
    if (kind === 'before-tool') meter.called({ tool, text, paths });
    if (kind === 'before-tool' && decision) meter.refused();
    if (kind === 'after-tool') meter.finished({ tool, text, paths }, outcome === 'failure', output);
  }
  return meter.risk();
}
