import { createHash } from 'node:crypto';
import { REPO, type Sandbox } from '../support/index.ts';

// Stored files are named after hashes of paths, and hold times that expire. A sample has placeholders for both. The
// hashes are written out here, and not imported, so that a change to one in the product fails the test.

const sha = (text: string, length: number) => createHash('sha256').update(text).digest('hex').slice(0, length);

function fingerprint(text: string) {
  let [a, b] = [0x811c9dc5, text.length];
  for (const code of text.split('').map((unit) => unit.charCodeAt(0))) {
    a = Math.imul(a ^ code, 0x01000193);
    b = Math.imul((b << 5) | (b >>> 27), 0x9e3779b1) ^ code;
  }
  return [a, b].map((half) => (half >>> 0).toString(36)).join('-');
}

const HASHES = {
  sha64: (text) => sha(text, 64),
  sha16: (text) => sha(text, 16),
  sha12: (text) => sha(text, 12),
  sha8: (text) => sha(text, 8),
  fingerprint,
};

const placesOf = (box: Sandbox) =>
  Object.entries({ '@root@': box.root, '@package@': REPO, '@node@': process.execPath });

/** `hashed` lists the texts, such as paths, whose hashes may occur. */
export function withPlaceholders(text: string, box: Sandbox, hashed: string[]) {
  let result = text;
  // Longest first: a worktree's path holds the hash of its project's.
  for (const source of hashed.toSorted((a, b) => b.length - a.length))
    for (const [name, hash] of Object.entries(HASHES)) result = result.replaceAll(hash(source), `«${name} ${source}»`);
  return placesOf(box).reduce((rest, [mark, place]) => rest.replaceAll(place, mark), result);
}

export function filledIn(text: string, box: Sandbox) {
  let result = placesOf(box).reduce((rest, [mark, place]) => rest.replaceAll(mark, place), text);
  while (result.includes('«')) result = result.replace(/«(\w+) ([^«»]*)»/g, (_, name, source) => HASHES[name](source));
  return result;
}

const TIME = /\b\d{13}\b|\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|\+00)/g;
const HOUR_MS = 3600_000;

/** Moves the times of a recording to just now. */
export function movedToNow(text: string, recordedAt: number, now: number) {
  return text.replace(TIME, (time) => {
    const isNumber = time.length === 13;
    const ms = isNumber ? Number(time) : Date.parse(time);
    if (Math.abs(ms - recordedAt) > HOUR_MS) return time;
    return isNumber ? String(ms + now - recordedAt) : new Date(ms + now - recordedAt).toISOString();
  });
}
