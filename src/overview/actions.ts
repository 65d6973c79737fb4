import { TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { findRefusal, grant } from '../hooks/approval/refusals.ts';
import { answerRequest, getRun, isLive, mergeRun, resumeRun, sendMessage, stopRun } from '../runs/index.ts';
import { mergeStatus } from './merge-status.ts';
import type { Action, Status } from './view.ts';

export type Order = Pick<Action, 'name' | 'target'> & { text: string };

const done = (text: string): Status => ({ text, tone: 'good' });

async function answer(host: Host, target: string, name: Order['name']): Promise<Status> {
  const [allow, always] = [name !== 'deny', name === 'always'];
  const [kind, id = '', exactly] = target.split(':');
  if (kind === 'request') {
    await answerRequest(host, Number(exactly), { allow, always, message: allow ? undefined : 'The user denied this.' });
    return done(`${allow ? 'Allowed' : 'Denied'}. Run ${id} goes on.`);
  }
  const refusal = findRefusal(host, id);
  // The id is short enough for another call to have taken it since this one was shown.
  if (name !== 'allow' || refusal.hash !== exactly) throw new TackError('That refusal is no longer waiting.');
  grant(host, refusal);
  return done('Allowed once, within the next hour. Tell the agent to try again.');
}

/** The caller makes sure that a person gave the order. */
export async function carryOut(host: Host, { name, target, text }: Order): Promise<Status> {
  if (name === 'allow' || name === 'always' || name === 'deny') return answer(host, target, name);
  const run = getRun(host, target);
  if (name === 'merge') return mergeStatus(await mergeRun(host, run.id));
  if (name === 'stop') return done(`Run ${run.id} is ${(await stopRun(host, run.id)).state}. Its work stays.`);
  if (name === 'send' && isLive(run)) {
    await sendMessage(host, run.id, text);
    return done(`Sent. Run ${run.id} reads it when its turn ends.`);
  }
  const message = name === 'resolve' ? await (await import('../runs/resolve.ts')).prepareToResolve(host, run) : text;
  await resumeRun(host, run.id, { message: message || undefined });
  return done(`Run ${run.id} goes on.`);
}
