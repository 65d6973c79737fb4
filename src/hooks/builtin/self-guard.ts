import { defineHook, LEVELS } from '../hook.ts';

export default defineHook({
  id: 'self-guard',
  summary: 'Stop an agent from approving for itself or switching guards off',
  levels: LEVELS,
  events: ['before-tool'],
  tools: ['shell', 'edit', 'mcp'],
  guard: true,
  run: async (event, context) => (await import('../../guards/run-guard.ts')).runGuard('self-guard', event, context),
});
