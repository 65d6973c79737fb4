import path from 'node:path';
import { unlessItFails } from '../../base/errors.ts';
import type { HookEvent } from '../../harness/events.ts';
import type { Answer, Call } from '../engine.ts';
import { Mailbox } from './mailbox.ts';
import { mailboxFolder } from './protocol.ts';

// When most shell commands succeed, no hook has anything to say, and the engine can tell so beforehand. It then opens a
// mailbox for that harness process. The launcher becomes `cat`, copies the result there and is done: it starts no second
// process and waits for no answer. A launcher cannot tell which call it reports, so there is a mailbox only while the
// harness runs a single command.

/** One process of a harness. */
interface Sender {
  /** The agent of each shell call that is under way, by call id. */
  running: Map<string | undefined, string>;
  mailbox?: Mailbox;
  judging?: Promise<void>;
}

const MAX_SENDERS = 64;
/** After one of these, a call of that agent's that never reported back was refused or interrupted. */
const BETWEEN_CALLS = /^(?:prompt|stop|subagent-stop|session-end)$/;

const agentOf = ({ conversation, agent }: HookEvent) => `${conversation} ${agent?.id}`;

export class Mailboxes {
  readonly #senders = new Map<string, Sender>();
  readonly #folder: string;
  readonly #judge: (call: Call) => Promise<void>;

  constructor(folder: string, judge: (call: Call) => Promise<void>) {
    this.#folder = folder;
    this.#judge = judge;
  }

  /** To await before a harness's next event, so that hooks see its events in order. */
  catchUp(parent: string): Promise<void> | undefined {
    const sender = this.#senders.get(parent);
    sender?.mailbox?.collect();
    return sender?.judging;
  }

  /** Call it before the reply is sent, since another result may follow that at once. */
  follow(parent: string, { event, decision }: Answer): void {
    if (!event) return;
    const call = 'call' in event && event.call?.kind === 'shell' ? event.call : undefined;
    const starts = call && event.kind === 'before-tool' && decision !== 'deny';
    const sender = this.#senders.get(parent) ?? (starts ? this.#meet(parent) : undefined);
    if (!sender) return;
    const { running } = sender;
    const before = running.size;
    if (starts) running.set(call.id, agentOf(event));
    else if (call && event.kind === 'after-tool') running.delete(call.id);
    else if (BETWEEN_CALLS.test(event.kind)) {
      for (const [id, agent] of running) if (agent === agentOf(event)) running.delete(id);
    }
    // Once the only call has reported the usual way, as a failure does, nothing more can come.
    if (event.kind === 'after-tool' && before === 1 && running.size === 0) sender.mailbox?.collect(true);
    else if (starts || running.size !== before) sender.mailbox?.close();
  }

  /** Opens a mailbox for the result of the call just answered, if it can have one. */
  offer(parent: string, call: Call, { event, decision, mayLeave }: Answer): void {
    const sender = this.#senders.get(parent);
    if (event?.kind !== 'before-tool' || decision || sender?.running.size !== 1) return;
    const deliver = (input: string) => {
      sender.running.delete(event.call.id);
      const judging = this.#judge({ ...call, input, unheard: true }).finally(() => {
        if (sender.judging === judging) sender.judging = undefined;
      });
      sender.judging = judging;
    };
    // Without one, the launcher waits as usual.
    unlessItFails(() => {
      if (mayLeave?.()) sender.mailbox = new Mailbox(path.join(this.#folder, mailboxFolder(parent)), deliver);
    });
  }

  /** Takes what has come, and closes every mailbox. */
  empty(): void {
    for (const { mailbox } of this.#senders.values()) mailbox?.collect(true);
  }

  #meet(parent: string): Sender {
    for (const [oldest, { mailbox }] of this.#senders) {
      if (this.#senders.size < MAX_SENDERS) break;
      mailbox?.close();
      this.#senders.delete(oldest);
    }
    const sender = { running: new Map() };
    this.#senders.set(parent, sender);
    return sender;
  }
}
