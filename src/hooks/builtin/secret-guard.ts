import { defineHook, LEVELS } from '../hook.ts';

export default defineHook({
  id: 'secret-guard',
  summary: 'Stop reads of key files, and credentials going into git',
  levels: LEVELS,
  events: ['before-tool'],
  tools: ['shell', 'read', 'search', 'edit', 'mcp'],
  guard: true,
  run: async (event, context) => (await import('../../guards/run-guard.ts')).runGuard('secret-guard', event, context),
});
