import { defineDialect } from '../dialect-kit.ts';
import { jsonReply, replyFields } from '../dialect-replies.ts';
import { numberAt, plainText, recordAt, textAt, tools } from '../dialect-tools.ts';
import { byExitCode } from '../tool-results.ts';

const OWN_TOOLS_WITH_UNDERSCORE = /^(?:apply_patch|plan_enter|plan_exit)$/;

// Our plugin sends each handler's arguments as `{ hook, input, output }`, with what only it knows beside them, and
// acts on the verdict as it is.
export default defineDialect({
  name: 'opencode',
  timeoutUnit: 'milliseconds',
  windowsShell: 'cmd',
  runsEveryLayer: true,
  events: {
    'session.created': { kind: 'session-start' },
    'chat.message': { kind: 'prompt', context: true },
    'tool.execute.before': { kind: 'before-tool', refuses: true },
    'tool.execute.after': { kind: 'after-tool', context: true, replaces: true },
    'permission.asked': { kind: 'waiting' },
    'experimental.session.compacting': { kind: 'before-compact' },
    // The plugin starts another turn, unless `opencode run` has already exited.
    'session.idle': { kind: 'stop', refuses: true },
    'subagent.created': { kind: 'subagent-start', unregistered: true },
    'subagent.idle': { kind: 'subagent-stop', unregistered: true },
  },
  tools: {
    bash: tools.shell,
    read: tools.read,
    write: tools.write,
    edit: tools.edit,
    multiedit: tools.edit,
    apply_patch: tools.patch,
    grep: tools.search,
    glob: tools.search,
    skill: tools.skill,
    task: tools.agent,
  },
  reshape(payload) {
    const [input, output] = [recordAt(payload, 'input'), recordAt(payload, 'output')];
    const event = recordAt(input, 'event');
    const name = textAt(event, 'type') ?? textAt(payload, 'hook') ?? '';
    const session = input.sessionID ?? recordAt(event, 'properties').sessionID;
    // A subagent has a session of its own.
    const { parent } = payload;
    if (parent && name === 'chat.message') return undefined;
    const parts = Array.isArray(output.parts) ? output.parts : [];
    return {
      ...payload,
      hook_event_name: parent ? name.replace(/^session\./, 'subagent.') : name,
      session_id: parent ?? session,
      agent_id: parent && session,
      model: textAt(input.model, 'modelID'),
      timestamp: event.id ?? textAt(output.message, 'id'),
      prompt: parts.filter((part) => !part?.synthetic),
      tool_name: input.tool,
      tool_input: input.args ?? output.args,
      tool_use_id: input.callID,
    };
  },
  mcp(payload) {
    const name = textAt(payload, 'tool_name') ?? '';
    const [, server, tool] = OWN_TOOLS_WITH_UNDERSCORE.test(name) ? [] : (/^([^_]+)_(.+)$/.exec(name) ?? []);
    return server && tool ? { server, tool } : undefined;
  },
  result(payload, call) {
    const result = recordAt(payload, 'output');
    const output = textAt(result, 'output') ?? plainText(result);
    if (call.kind === 'shell') return byExitCode(call, numberAt(result.metadata, 'exit'), output);
    return { outcome: result.isError ? 'failure' : 'success', output };
  },
  reply: (verdict) => jsonReply(verdict),
  shellPayload: (command, cwd, conversation = 'probe') => ({
    hook: 'tool.execute.before',
    input: { tool: 'bash', sessionID: conversation },
    output: { args: { command } },
    cwd,
  }),
  isRefusal: ({ stdout }) => replyFields(stdout).decision === 'deny',
});
