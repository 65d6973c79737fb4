import fs from 'node:fs';
import * as is from '../base/shape.ts';
import { findDialect } from '../harness/dialect.ts';
import { replyFields } from '../harness/dialect-replies.ts';
import type { HookEvent, Usage } from '../harness/events.ts';
import type { ConversationState } from './state.ts';

const TAIL_BYTES = 128 * 1024;

type Known = Usage & { transcriptBytes?: number };

const amount = is.optionalNumber;
const isKnown = is.record<Known>({
  contextTokens: amount,
  contextWindow: amount,
  costUsd: amount,
  transcriptBytes: amount,
});

export const knownUsage = (state: ConversationState) => state.get('usage', isKnown) ?? {};

export function recordUsage(state: ConversationState, usage: Known): Usage {
  const known = knownUsage(state);
  const merged = { ...known, ...JSON.parse(JSON.stringify(usage)) };
  if (JSON.stringify(merged) !== JSON.stringify(known)) state.set('usage', merged);
  return merged;
}

/** The latest that the harness has said of this conversation, through its status line or at the end of its transcript. */
export function currentUsage(event: HookEvent, state: ConversationState): Usage {
  const known = knownUsage(state);
  const read = findDialect(event.harness)?.usage;
  const stats = read && event.transcript ? fs.statSync(event.transcript, { throwIfNoEntry: false }) : undefined;
  if (!read || !event.transcript || !stats?.isFile() || stats.size === known.transcriptBytes) return known;
  // What was there last time has been read.
  const seen = stats.size > (known.transcriptBytes ?? 0) ? (known.transcriptBytes ?? 0) : 0;
  const tail = Buffer.allocUnsafe(Math.min(stats.size - seen, TAIL_BYTES));
  const file = fs.openSync(event.transcript, 'r');
  const size = fs.readSync(file, tail, 0, tail.length, stats.size - tail.length);
  fs.closeSync(file);
  let found: Usage = {};
  for (const line of tail.toString('utf8', 0, size).split('\n').reverse()) {
    if (/tokens"|compact_|Cost/.test(line)) found = { ...read(replyFields(line)), ...found };
    if (found.contextTokens !== undefined) break;
  }
  const contextWindow = found.contextWindow ?? event.contextWindow;
  return recordUsage(state, { ...found, contextWindow, transcriptBytes: stats.size });
}

/** From 0 to 100, where known. */
export function percentUsed({ contextTokens, contextWindow }: Usage): number | undefined {
  return contextTokens === undefined || !contextWindow
    ? undefined
    : Math.min(100, Math.round((100 * contextTokens) / contextWindow));
}
