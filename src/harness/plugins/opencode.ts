/** The handlers of OpenCode's plugin. `dialects/opencode.ts` reads what it sends. */
export const OPENCODE_PLUGIN = `
export const Tackroom = async ({ client, directory }) => {
  const sessions = new Map();
  const session = (id) => sessions.get(id) ?? sessions.set(id, {}).get(id);

  async function send(id, hook, input, output, more) {
    const { parent, started } = session(id);
    await started;
    const verdict = await ask({ hook, input, output, parent, ...more }, directory);
    if (verdict.notice) client.tui.showToast({ body: { message: verdict.notice, variant: 'warning' } }).catch(() => {});
    return verdict;
  }

  async function idle(id, event) {
    const state = session(id);
    if (state.failed) return;
    const more = { stop_hook_active: state.continued, last_assistant_message: state.said };
    const { decision, reason } = await send(id, 'event', { event }, undefined, more);
    state.continued = decision === 'deny';
    if (!state.continued) return;
    const body = { agent: state.agent, model: state.model, parts: [{ type: 'text', text: reason }] };
    await client.session.promptAsync({ path: { id }, body }).catch(() => {});
  }

  return {
    async event({ event }) {
      const { sessionID: id, info } = event.properties ?? {};
      if (event.type === 'session.created') {
        session(id).parent = session(info.parentID).parent ?? info.parentID;
        session(id).started = send(id, 'event', { event });
      } else if (event.type === 'session.error') session(id).failed = true;
      else if (event.type === 'session.deleted') sessions.delete(id);
      else if (event.type === 'permission.asked') await send(id, 'event', { event });
      else if (event.type === 'session.idle') await idle(id, event);
    },
    async 'chat.message'(input, output) {
      const { id: messageID, sessionID, agent, model } = output.message;
      const state = Object.assign(session(sessionID), { agent, model, failed: false });
      const resumed = { event: { type: 'session.created', properties: { sessionID } } };
      state.started ??= send(sessionID, 'event', resumed, undefined, { source: 'resume' });
      const { context } = await send(sessionID, 'chat.message', input, output);
      const id = \`\${output.parts.at(-1)?.id ?? 'prt_'}tack\`;
      if (context) output.parts.push({ id, sessionID, messageID, type: 'text', text: context, synthetic: true });
    },
    async 'tool.execute.before'(input, output) {
      const { decision, reason } = await send(input.sessionID, 'tool.execute.before', input, output);
      if (decision === 'deny') throw new Error(reason);
    },
    async 'tool.execute.after'(input, output) {
      const { context, output: shown } = await send(input.sessionID, 'tool.execute.after', input, output);
      if (shown) output.output = shown;
      if (context && Array.isArray(output?.content)) output.content.push({ type: 'text', text: context });
      else if (context && output) output.output += \`\\n\\n\${context}\`;
    },
    async 'experimental.text.complete'(input, output) {
      session(input.sessionID).said = output.text;
    },
    async 'experimental.session.compacting'(input) {
      await send(input.sessionID, 'experimental.session.compacting', input);
    },
  };
};
`;
