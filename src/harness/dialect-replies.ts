import { isRecord } from '../base/schema.ts';
import type { Payload, Reply } from './dialect.ts';
import { textAt } from './dialect-tools.ts';
import type { HookEvent, Verdict } from './events.ts';

/** A reply of one JSON object, or of nothing when every field is undefined. */
export function jsonReply(fields: object): Reply {
  const text = JSON.stringify(fields);
  return { stdout: text === '{}' ? '' : `${text}\n`, stderr: '', code: 0 };
}

/** The JSON object in a reply, or an empty one. */
export function replyFields(stdout: string): Payload {
  try {
    const fields: unknown = JSON.parse(stdout);
    return isRecord(fields) ? fields : {};
  } catch {
    return {};
  }
}

/** Claude Code's reply form. Some of its followers drop a whole reply over one unknown key, so nothing is added. */
export function claudeReply(
  { decision, reason, context, notice, output }: Omit<Verdict, 'output'> & { output?: string | Payload },
  event: HookEvent | undefined,
): Reply {
  const isPermission = decision && event?.kind === 'before-tool';
  const specific = {
    hookEventName: event?.nativeName,
    ...(isPermission ? { permissionDecision: decision, permissionDecisionReason: reason } : {}),
    additionalContext: context,
    updatedToolOutput: output,
  };
  return jsonReply({
    ...(decision && !isPermission ? { decision: 'block', reason } : {}),
    hookSpecificOutput: isPermission || context || output ? specific : undefined,
    systemMessage: notice,
  });
}

/** For a harness in which only a refusal takes the place of a result. */
export function outputAsRefusal({ output, ...verdict }: Verdict): Verdict {
  return output === undefined
    ? verdict
    : { ...verdict, decision: 'deny', reason: `The command ran. Its output:\n${output}` };
}

/** The decision in a reply of Claude Code's form, if it is well-formed enough to be obeyed. */
export function claudeDecision(stdout: string): string | undefined {
  const { hookSpecificOutput: specific } = replyFields(stdout);
  const isWhole = textAt(specific, 'hookEventName') && textAt(specific, 'permissionDecisionReason');
  return isWhole ? textAt(specific, 'permissionDecision') : undefined;
}
