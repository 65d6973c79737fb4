import * as is from '../../base/shape.ts';
import type { HookEvent } from '../../harness/events.ts';
import { fingerprint } from '../fingerprint.ts';
import { defineHook } from '../hook.ts';
import type { ConversationState } from '../state.ts';

const WINDOW = 12;
const MOST_WARNINGS = 4;
/** What differs between two runs that went the same way: durations, clock times, addresses and process ids. */
const NOISE =
  /\d[\d.]{0,12} ?(?:[mµn]?s|seconds?)\b|\d\d[:_]\d\d[:_]\d\d[\d._]*|0x[\da-f]+|pid\W{1,3}\d+|duration_ms\W+[\d.]+/gi;

const keyOf = (agent: HookEvent['agent']) => `loop-detection:${agent?.id ?? ''}`;
const marksOf = (state: ConversationState, agent: HookEvent['agent']) =>
  state.get(keyOf(agent), is.string)?.split(' ') ?? [];

export default defineHook({
  id: 'loop-detection',
  summary: 'Tells the agent when the same call keeps giving the same result',
  eccIds: ['post:ecc-context-monitor'],
  levels: ['standard', 'strict'],
  events: ['after-tool'],
  tools: ['shell', 'read', 'edit', 'search', 'mcp'],
  // The third of a kind comes after a second.
  canWait({ agent }, { state }) {
    const recent = marksOf(state, agent);
    return new Set(recent).size === recent.length;
  },
  run({ call, result, agent }, { state }) {
    // Waiting for something is repeating on purpose.
    if (call.kind === 'shell' && /\bsleep\b/.test(call.command)) return undefined;
    const asked = call.kind === 'shell' ? call.cwd + call.command : JSON.stringify(call.input);
    const output = call.kind === 'edit' ? result.outcome : result.output.slice(-4000).replace(NOISE, '');
    const mark = fingerprint(asked + output);
    const recent = [mark, ...marksOf(state, agent)].slice(0, WINDOW);
    state.set(keyOf(agent), recent.join(' '));

    const times = recent.filter((other) => other === mark).length;
    const repeatsEvery = (period: number) => recent.slice(0, period + 1).every((m, i) => m === recent[i + period]);
    const isCycle = times >= 3 && [1, 2, 3].some(repeatsEvery);
    // A check that passes again after each change is ordinary work. One that fails the same way is not.
    const isStuck = result.outcome === 'failure' && times >= 4;
    if (!isCycle && !isStuck) return undefined;
    const warned = state.get('loop-detection', is.strings) ?? [];
    if (warned.length >= MOST_WARNINGS || recent.some((other) => warned.includes(other))) return undefined;
    state.set('loop-detection', [...warned, mark]);
    return {
      context: `This looks like a loop: the same ${call.kind} call has given the same result ${times} times. Work out why before trying again, take another approach, or tell the user what blocks you.`,
    };
  },
});
