import { pathKey } from '../../base/hash.ts';
import type { Host } from '../../base/host.ts';
import { withLock } from '../../base/lock.ts';
import { dataPath } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { readStored, writeStored } from '../../base/stored.ts';
import type { Item } from './items.ts';

const VERSION = 1;

/** Everything about one plan's review. The server holds nothing else, so it can be restarted at any time. */
export interface Session {
  /** Oldest first. */
  versions: { number: number; hash: string; text: string; at: number }[];
  items: Item[];
  /** Names the server that should be running. Any other exits. */
  server?: string;
  /** When the agent last asked for the page to be shown. */
  shownAt?: number;
  ended?: boolean;
}

type ItemOf<T extends Item['type']> = Extract<Item, { type: T }>;

const common = { id: is.string, version: is.number, at: is.number, state: is.oneOf('draft', 'saved', 'read') };
const anchor = is.optional(is.record({ quote: is.string, prefix: is.string, suffix: is.string, line: is.number }));
const isSession = is.record<Session>({
  versions: is.list(is.record({ number: is.number, hash: is.string, text: is.string, at: is.number })),
  items: is.list(
    is.either(
      is.record<ItemOf<'comment'>>({ ...common, type: is.oneOf('comment'), text: is.string, anchor }),
      is.record<ItemOf<'verdict'>>({
        ...common,
        type: is.oneOf('verdict'),
        verdict: is.oneOf('approve', 'request-changes'),
      }),
      is.record<ItemOf<'reply'>>({ ...common, type: is.oneOf('reply'), text: is.string }),
    ),
  ),
  server: is.optionalString,
  shownAt: is.optionalNumber,
  ended: is.optionalBoolean,
});

export const canvasPath = (host: Host, file: string, name: string) => dataPath(host, 'canvas', pathKey(file), name);

export const readSession = (host: Host, file: string) =>
  readStored(canvasPath(host, file, 'session.json'), VERSION, isSession);

/** Changes the session in place. When this returns, the change is on the disk. */
export function updateSession<T>(host: Host, file: string, change: (session: Session) => T): Promise<T> {
  return withLock(canvasPath(host, file, 'session.lock'), () => {
    const session = readSession(host, file) ?? { versions: [], items: [] };
    const before = JSON.stringify(session);
    const result = change(session);
    if (JSON.stringify(session) !== before) {
      writeStored(canvasPath(host, file, 'session.json'), VERSION, session, { durable: true });
    }
    return result;
  });
}

export const unread = (session: Session | undefined) => session?.items.filter(({ state }) => state === 'saved') ?? [];

export const hasUnreadFeedback = (host: Host, file: string) => unread(readSession(host, file)).length > 0;

/** A comment that was still being typed is worth reading too. */
export function saveDrafts(session: Session): void {
  for (const item of session.items) if (item.state === 'draft') item.state = 'saved';
}
