import { defineHook } from '../hook.ts';

export default defineHook({
  id: 'typecheck',
  summary: 'At stop, sends the agent back once for type errors in the files it changed',
  eccIds: ['stop:format-typecheck', 'post:edit:accumulator'],
  levels: ['standard', 'strict'],
  events: ['stop'],
  run: async (event, context) =>
    context.trusted ? (await import('../checks/typecheck.ts')).checkTypes(context, event) : undefined,
});
