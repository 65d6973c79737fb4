import { LEARN_HOOK, unobserved } from '../../learn/hook-ids.ts';
import { defineHook } from '../hook.ts';

// A tool call starts nothing: the log notes that this hook was on, and the detectors read it when the turn is over.
export default defineHook({
  id: LEARN_HOOK,
  summary: 'Learns instincts from commands and edits, at the end of each turn and without a model',
  eccIds: ['pre:observe:continuous-learning', 'post:observe:continuous-learning'],
  offByEnvironment: unobserved,
  levels: ['standard', 'strict'],
  events: ['session-start', 'after-tool', 'stop', 'session-end'],
  tools: ['shell', 'edit'],
  last: true,
  canWait: () => true,
  run({ kind }, { host, config, later }) {
    if (kind === 'after-tool') return undefined;
    later(async () => (await import('../../learn/learn.ts')).learnInPassing(host, config.project));
    return undefined;
  },
});
