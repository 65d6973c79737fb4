import { defineHook } from '../hook.ts';

const CREATES = /\b(?:gh pr|glab mr) create\b/;

export default defineHook({
  id: 'pull-request',
  summary: 'Shows you the address of a pull request that the agent opened',
  eccIds: ['post:bash:pr-created', 'post:bash:dispatcher'],
  levels: ['standard', 'strict'],
  events: ['after-tool'],
  tools: ['shell'],
  canWait: ({ call }) => !CREATES.test(call.command),
  run({ call, result }) {
    if (result.outcome === 'failure' || !CREATES.test(call.command)) return undefined;
    const address = /^\s*(https:\/\/[\w./-]+\/(?:pull|merge_requests)\/\d+)\s*$/m.exec(result.output.slice(-2000))?.[1];
    return address ? { notice: `tackroom: the agent opened ${address}` } : undefined;
  },
});
