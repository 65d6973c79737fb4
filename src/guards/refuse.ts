import type { ToolCall, Verdict } from '../harness/events.ts';
import { askOrRefuse } from '../hooks/approval/ask.ts';
import type { HookContext } from '../hooks/hook.ts';
import type { Finding } from '../safety/guard/types.ts';
import { explainFindings } from './wording.ts';

/** The answer to a call with findings: nothing if the user has allowed it, else a question or a refusal. */
export function refuse(findings: Finding[], call: ToolCall, context: HookContext): Verdict | undefined {
  const explained = explainFindings(findings);
  const reason = explained.map(({ rule, harm, safer }) => `${harm} ${safer} [${rule}]`).join('\n');
  if (explained.some(({ rule }) => rule === 'self.approve')) return { decision: 'deny', reason };
  return askOrRefuse(reason, explained, call, context);
}
