// A command that the secret guard has stopped runs only with the user's leave, and its output is then wanted whole.
import type { CallOf } from '../../harness/events.ts';
import { fingerprint } from '../../hooks/fingerprint.ts';
import type { ConversationState } from '../../hooks/state.ts';

const keyOf = ({ command }: CallOf<'shell'>) => `secret-guard:stopped:${fingerprint(command)}`;

export const wasPutToUser = (call: CallOf<'shell'>, state: ConversationState) => state.get(keyOf(call)) === true;

export function notePutToUser(call: CallOf<'shell'>, state: ConversationState, isStopped: boolean): void {
  if (isStopped !== wasPutToUser(call, state)) state.set(keyOf(call), isStopped);
}
