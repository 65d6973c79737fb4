import { defineHook } from '../hook.ts';

export default defineHook({
  id: 'config-guard',
  summary: 'Stop changes that weaken lint, format or type-check settings',
  eccIds: ['pre:config-protection'],
  levels: ['standard', 'strict'],
  events: ['before-tool'],
  tools: ['shell', 'edit', 'mcp'],
  guard: true,
  run: async (event, context) => (await import('../../guards/run-guard.ts')).runGuard('config-guard', event, context),
});
