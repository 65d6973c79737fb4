import type { Host } from '../base/host.ts';
import * as is from '../base/shape.ts';
import type { HookEvent, Verdict } from '../harness/events.ts';
import { redactForStorage } from '../safety/stored-text.ts';
import { fingerprint } from './fingerprint.ts';
import type { ConversationState } from './state.ts';

/** An event's arrival, or with `of` the answer to that arrival. */
interface Note {
  at: number;
  id?: string;
  entry?: string;
  stamp?: string;
  of?: string;
  refusal?: Verdict;
}

const isNote = is.record<Note>({
  at: is.number,
  id: is.optionalString,
  entry: is.optionalString,
  stamp: is.optionalString,
  of: is.optionalString,
  refusal: is.optional((value): value is Verdict =>
    is.record({ decision: is.oneOf('ask', 'deny'), reason: is.string })(value),
  ),
});

export interface Arrival {
  /** The registration that it came through. */
  entry: string;
  /** The harness runs one command once for each settings file that has it. */
  runsEveryLayer: boolean;
  /** The hooks that are on. Under other settings it is another question. */
  settings: string;
}

const WINDOW_MS = 5000;
const TOGETHER_MS = 1000;
const POLL_MS = 10;

let arrivals = 0;

/**
 * Tells a call that came through a second registration from a real retry. The first arrival gets `answered`, to call with
 * its verdict. The second gets `repeat`: the first one's refusal if there was one, and none of its messages.
 */
export async function arrive(
  host: Host,
  state: ConversationState,
  event: HookEvent,
  arrival: Arrival,
): Promise<{ repeat?: Verdict; answered(verdict: Verdict): void }> {
  const { nativeName, stamp, transcript, model, contextWindow, ...content } = event;
  const call = 'call' in event && event.call ? { ...event.call, name: undefined } : undefined;
  const key = fingerprint(JSON.stringify([{ ...content, call }, arrival.settings]));
  const mine = { at: host.now(), id: `${process.pid}.${++arrivals}`, entry: arrival.entry, stamp };
  state.note<Note>(key, mine);
  state.refresh();
  const notes = state.notes(key, isNote);
  const answerTo = (note: Note, all = notes) => all.find(({ of }) => of === note.id);
  const age = (note: Note) => mine.at - (answerTo(note) ?? note).at;
  const position = notes.findIndex(({ id }) => id === mine.id);
  const earlier = notes.slice(0, position).filter((note) => note.id && age(note) < WINDOW_MS);
  const [own, others] = [earlier.filter((n) => n.entry === mine.entry), earlier.filter((n) => n.entry !== mine.entry)];
  const isLayered = arrival.runsEveryLayer && !call && !('continued' in event && event.continued);
  const first =
    others[own.length] ??
    own.find((note) =>
      stamp
        ? note.stamp === stamp
        : age(note) < TOGETHER_MS && (!answerTo(note) || (isLayered && state.get('last') === key)),
    );
  if (arrival.runsEveryLayer) state.set('last', key);

  const answered = ({ decision, reason }: Verdict) =>
    state.note<Note>(key, {
      at: host.now(),
      of: mine.id,
      refusal: decision && { decision, reason: redactForStorage(reason) },
    });
  if (!first) return { answered };
  if (event.kind !== 'before-tool') return { repeat: {}, answered };
  for (let waited = 0; waited < WINDOW_MS; waited += POLL_MS) {
    const answer = answerTo(first, state.notes(key, isNote));
    if (answer) return { repeat: answer.refusal ?? {}, answered };
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    state.refresh();
  }
  // Whoever took the first one died.
  return { answered };
}
