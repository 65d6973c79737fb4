import type { Payload } from '../dialect.ts';
import { defineDialect, exitCodeIn } from '../dialect-kit.ts';
import { jsonReply, replyFields } from '../dialect-replies.ts';
import { plainText, recordAt, type ToolReader, textAt, tools } from '../dialect-tools.ts';
import { byExitCode } from '../tool-results.ts';

// An event registered in camelCase gets a camelCase payload that does not name it. We register the other spelling,
// which is also what arrives through Claude Code's settings.
const RENAMED: Record<string, string> = {
  userPromptSubmitted: 'UserPromptSubmit',
  agentStop: 'Stop',
  subagentStart: 'subagentStart',
};

function snakeCase(record: Payload): Payload {
  const rename = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [rename(key), value]));
}

const detached =
  (reader: ToolReader): ToolReader =>
  (input, host) =>
    reader({ ...input, background: input.mode === 'async' || input.detach }, host);
// Some models edit by patch, which is reported as `Edit` with the bare patch as its input.
const edit: ToolReader = (input, host) => (typeof input.input === 'string' ? tools.patch : tools.edit)(input, host);

export default defineDialect({
  name: 'copilot',
  timeoutUnit: 'seconds',
  windowsShell: 'powershell',
  runsEveryLayer: true,
  // COPILOT_CLI would not do: another harness started from Copilot's shell inherits it.
  claims: (_payload, env) => Boolean(env.COPILOT_PROJECT_DIR),
  events: {
    SessionStart: { kind: 'session-start', context: true },
    UserPromptSubmit: { kind: 'prompt', context: true, refuses: true },
    PreToolUse: { kind: 'before-tool', context: true, refuses: true, asks: true },
    PostToolUse: { kind: 'after-tool', context: true, replaces: true },
    PostToolUseFailure: { kind: 'after-tool' },
    Notification: { kind: 'waiting' },
    // It has only this spelling.
    subagentStart: { kind: 'subagent-start' },
    // A subagent fires Stop too, so that one is taken.
    SubagentStop: { kind: 'subagent-stop', refuses: true, unregistered: true },
    PreCompact: { kind: 'before-compact' },
    Stop: { kind: 'stop', refuses: true },
    SessionEnd: { kind: 'session-end', seconds: 5 },
  },
  tools: {
    Bash: detached(tools.shell),
    bash: detached(tools.bash),
    powershell: detached(tools.powershell),
    Read: tools.read,
    view: tools.read,
    Write: tools.write,
    create: tools.write,
    Edit: edit,
    edit,
    apply_patch: tools.patch,
    Grep: tools.search,
    grep: tools.search,
    Glob: tools.search,
    glob: tools.search,
    Skill: tools.skill,
    skill: tools.skill,
    Agent: tools.agent,
    task: tools.agent,
  },
  reshape(native, eventName = native.agentName ? 'subagentStart' : '') {
    const payload = snakeCase(native);
    const name =
      textAt(payload, 'hook_event_name') ??
      RENAMED[eventName] ??
      eventName.replace(/^./, (first) => first.toUpperCase());
    if (name === 'SubagentStop' || (payload.agent_id && name === 'UserPromptSubmit')) return undefined;
    return {
      ...payload,
      hook_event_name: payload.agent_id && name === 'Stop' ? 'SubagentStop' : name,
      session_id: payload.parent_agent_id ?? payload.session_id,
      timestamp: payload.timestamp?.toString(),
      tool_input: payload.tool_input ?? payload.tool_args,
    };
  },
  // Its own tools have no hyphen. One in the server's name cannot be told from the separator, so the last is taken.
  mcp(payload) {
    const [, server, tool] = /^(.+)-([^-]+)$/.exec(textAt(payload, 'tool_name') ?? '') ?? [];
    return server && tool ? { server, tool } : undefined;
  },
  result(payload, call) {
    const result = snakeCase(recordAt(payload, 'tool_result'));
    const output = plainText(payload.error ?? result.text_result_for_llm);
    if (result.result_type !== 'success') return { outcome: 'failure', output };
    if (call.kind !== 'shell') return { outcome: 'success', output };
    const ending = /\n?<shellId: \S+ completed with exit code (\d+)>$/g;
    return byExitCode(call, exitCodeIn(output, ending), output.replace(ending, ''));
  },
  reply({ decision, reason, context, output }, event) {
    if (event?.kind !== 'before-tool') {
      const modifiedResult = output && { resultType: 'success', textResultForLlm: output };
      return jsonReply({ decision: decision && 'block', reason, additionalContext: context, modifiedResult });
    }
    // Each spelling of the event reads one of these two places.
    const fields = { permissionDecision: decision, permissionDecisionReason: reason, additionalContext: context };
    return jsonReply(
      decision || context ? { ...fields, hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } } : {},
    );
  },
  isRefusal: ({ stdout, code }) =>
    Boolean(code) || ['deny', 'ask'].includes(textAt(replyFields(stdout), 'permissionDecision') ?? ''),
});
