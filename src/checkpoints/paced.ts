import { setImmediate as nextTurn } from 'node:timers/promises';

const ITEMS_PER_TURN = 50;

/** Goes through many files in short turns, so that the engine answers other calls in between. */
export async function* paced<T>(items: Iterable<T>): AsyncGenerator<T> {
  let done = 0;
  for (const item of items) {
    if (++done % ITEMS_PER_TURN === 0) await nextTurn();
    yield item;
  }
}
