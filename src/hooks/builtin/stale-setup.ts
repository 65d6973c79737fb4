import { defineHook, LEVELS } from '../hook.ts';

export default defineHook({
  id: 'stale-setup',
  summary: 'Tells you when an upgrade or a pull has left the setup out of date',
  levels: LEVELS,
  events: ['session-start'],
  async run({ source }, { host, trusted }) {
    if (source !== 'startup') return undefined;
    const { staleNotice } = await import('../../install/staleness.ts');
    const notice = await staleNotice(host, trusted);
    return notice ? { notice } : undefined;
  },
});
