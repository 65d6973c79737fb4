import type { Dialect } from '../dialect.ts';
import { defineDialect, exitCodeIn } from '../dialect-kit.ts';
import { jsonReply, replyFields } from '../dialect-replies.ts';
import { plainText, textAt, tools } from '../dialect-tools.ts';
import type { ToolResult } from '../events.ts';

/** A hook sees only this much of a tool's output. */
const OUTPUT_SHOWN = 2000;
const isWhole = ({ output }: ToolResult) => output.length < OUTPUT_SHOWN;

const kimi = defineDialect({
  name: 'kimi',
  timeoutUnit: 'seconds',
  windowsShell: 'cmd',
  usesExitCode: true,
  // All its hooks share one list, where only the command can tell ours apart.
  eventOnCommandLine: true,
  events: {
    SessionStart: { kind: 'session-start', context: true },
    UserPromptSubmit: { kind: 'prompt', context: true, refuses: true },
    // "ask" lets the tool run.
    PreToolUse: { kind: 'before-tool', refuses: true },
    PostToolUse: { kind: 'after-tool', context: true, replaces: true },
    PostToolUseFailure: { kind: 'after-tool' },
    PermissionRequest: { kind: 'waiting' },
    SubagentStart: { kind: 'subagent-start' },
    // A subagent fires Stop too, and only there can it be sent back.
    SubagentStop: { kind: 'subagent-stop', refuses: true, unregistered: true },
    PreCompact: { kind: 'before-compact' },
    Stop: { kind: 'stop', refuses: true },
    SessionEnd: { kind: 'session-end', seconds: 5 },
  },
  tools: {
    Bash: tools.bash,
    Read: tools.read,
    ReadMediaFile: tools.read,
    Write: (input, host) =>
      input.mode === 'append' ? tools.edit({ ...input, new_string: input.content }, host) : tools.write(input, host),
    Edit: tools.edit,
    Grep: tools.search,
    Glob: tools.search,
    Skill: tools.skill,
    Agent: tools.agent,
  },
  reshape(payload) {
    const agent = payload.agent_id === 'main' ? undefined : textAt(payload, 'agent_id', 'agent_name');
    if (agent && payload.hook_event_name === 'UserPromptSubmit') return undefined;
    return {
      ...payload,
      hook_event_name: agent && payload.hook_event_name === 'Stop' ? 'SubagentStop' : payload.hook_event_name,
      agent_id: agent,
      agent_type: payload.agent_name,
      last_assistant_message: payload.response,
    };
  },
  result(payload, call) {
    if (payload.error) {
      const output = plainText(payload.error);
      return { outcome: 'failure', exitCode: exitCodeIn(output, /failed with exit code: (\d+)/g), output };
    }
    const output = plainText(payload.tool_output);
    if (call.kind !== 'shell') return { outcome: 'success', output };
    // A command that outlasts its timeout is moved to the background.
    const isRunning = call.background || /^task_id: /m.test(output);
    return isRunning ? { outcome: 'unknown', output } : { outcome: 'success', exitCode: 0, output };
  },
  reply({ decision, reason, context, output }, event) {
    if (decision && event?.kind.endsWith('stop')) return { stdout: '', stderr: `${reason}\n`, code: 2 };
    if (decision)
      return jsonReply({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: reason } });
    if (!context && !output) return jsonReply({});
    const shown = output && event?.kind === 'after-tool' && !isWhole(event.result) ? `${output}\n[cut short]` : output;
    const updatedToolOutput =
      event?.kind === 'after-tool' && [shown ?? event.result.output, context].filter(Boolean).join('\n\n');
    return jsonReply({
      hookSpecificOutput: updatedToolOutput ? { updatedToolOutput } : { additionalContext: context },
    });
  },
  isRefusal: ({ stdout, code }) =>
    code === 2 || textAt(replyFields(stdout).hookSpecificOutput, 'permissionDecision') === 'deny',
});

export default {
  ...kimi,
  // After a tool, the only way to add context is to replace the result, which is safe only if we saw all of it.
  carriesContext: (event) =>
    kimi.carriesContext(event) &&
    (event.kind !== 'after-tool' || (['edit', 'shell'].includes(event.call.kind) && isWhole(event.result))),
} satisfies Dialect;
