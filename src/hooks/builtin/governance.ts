import * as is from '../../base/shape.ts';
import type { HookEvent } from '../../harness/events.ts';
import { findSecrets } from '../../safety/secrets.ts';
import { fingerprint } from '../fingerprint.ts';
import { defineHook } from '../hook.ts';

const SCANNED_CHARS = 100_000;

function exposed(event: HookEvent): [where: string, text: string] {
  if (event.kind === 'prompt') return ['the prompt', event.prompt];
  if (event.kind === 'after-tool') return [`the output of ${event.call.name}`, event.result.output];
  if (event.kind !== 'before-tool') return ['', ''];
  const values = Object.values(event.call.input).map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value),
  );
  return [`the input of ${event.call.name}`, values.join('\n')];
}

export default defineHook({
  id: 'governance',
  summary: 'Records secrets seen, refusals and approvals in the log',
  eccIds: ['pre:governance-capture', 'post:governance-capture'],
  levels: ['standard', 'strict'],
  events: ['prompt', 'before-tool', 'after-tool', 'waiting'],
  last: true,
  canWait: () => true,
  run(event, { audit, canAsk, decision, state }) {
    audit('secret', () => {
      const [where, text] = exposed(event);
      const kinds = new Set(findSecrets(text.slice(0, SCANNED_CHARS)).map(({ kind }) => kind));
      return kinds.size > 0 ? `${[...kinds].join(', ')} in ${where}` : undefined;
    });
    const isAsking = event.kind === 'waiting' || (decision === 'ask' && canAsk);
    if (decision && !isAsking) audit('refusal', `${'call' in event ? event.call?.name : 'the prompt'} was refused`);
    if (!('call' in event) || !event.call) return undefined;
    const { call } = event;
    const asked = state.get('governance:asked', is.strings) ?? [];
    if (!isAsking && (event.kind !== 'after-tool' || asked.length === 0)) return undefined;
    // A permission request carries no call id, and may add a description.
    const mark = fingerprint(call.kind === 'shell' ? call.command : JSON.stringify(call.input));
    if (isAsking && !asked.includes(mark)) {
      audit('approval', `the user was asked to permit ${call.name}`);
      state.set('governance:asked', [mark, ...asked].slice(0, 8));
    } else if (!isAsking && asked.includes(mark)) {
      audit('approval', `${call.name} was permitted and ran`);
      state.set(
        'governance:asked',
        asked.filter((other) => other !== mark),
      );
    }
    return undefined;
  },
});
