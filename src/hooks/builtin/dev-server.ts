import { SERVER_HINT } from '../checks/server-hint.ts';
import { fingerprint } from '../fingerprint.ts';
import { defineHook } from '../hook.ts';

export default defineHook({
  id: 'dev-server',
  summary: 'Steers a foreground dev server or watcher to the background',
  eccIds: ['pre:bash:auto-tmux-dev', 'pre:bash:dispatcher'],
  levels: ['standard', 'strict'],
  events: ['before-tool'],
  tools: ['shell'],
  async run({ call }, { host, mayRefuse }) {
    if (call.background || !(SERVER_HINT.test(call.command) || /npm|yarn|bun/.test(call.command))) return undefined;
    const seen = await (await import('../../guards/run-guard.ts')).commandsSeenIn(call);
    if (seen?.every(({ name, args }) => !SERVER_HINT.test([name, ...args].join(' ')))) return undefined;
    const server = (await import('../checks/servers.ts')).foregroundServer(call, host);
    if (!server || !mayRefuse(`dev-server:${fingerprint(server)}`, 2)) return undefined;
    const route =
      call.shell === 'powershell' ? 'Start-Process' : `\`nohup ${server} > "\${TMPDIR:-/tmp}/server.log" 2>&1 &\``;
    return {
      decision: 'deny',
      reason: `\`${server}\` runs until it is stopped, so this call would hang. Start it in the background (the shell tool's option for that, or ${route}), read its output from there, and stop it when you are done.`,
    };
  },
});
