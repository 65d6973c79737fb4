import { randomUUID } from 'node:crypto';
import { vi } from 'vitest';
import { hookCommand, installLauncher } from '../../src/hooks/launcher.ts';
import type { Sandbox } from '../support/index.ts';

const NAMES = {
  claude: { before: 'PreToolUse', after: 'PostToolUse', prompt: 'UserPromptSubmit', stop: 'Stop', shell: 'Bash' },
  gemini: {
    before: 'BeforeTool',
    after: 'AfterTool',
    prompt: 'BeforeAgent',
    stop: 'AfterAgent',
    shell: 'run_shell_command',
  },
};

let clock = Date.now();

/**
 * One conversation of a pretend harness, which sends native payloads through the registered command. Without
 * `startEngine`, that command falls back to one-shot `tack hook`. Nothing in a payload is ever run.
 */
export class Agent {
  box: Sandbox;
  harness: string;
  session = randomUUID();
  env: Record<string, string>;

  constructor(box: Sandbox, { harness = 'claude', env = {} } = {}) {
    this.box = box;
    this.harness = harness;
    this.env = env;
  }

  get names() {
    return NAMES[this.harness] ?? NAMES.claude;
  }

  /** `sh` arguments that run the registered command. */
  get line() {
    return ['-c', hookCommand(this.harness, { platform: 'linux' })];
  }

  payload(event: string, fields = {}) {
    const stamp = this.harness === 'gemini' ? { timestamp: new Date(++clock).toISOString() } : {};
    return { session_id: this.session, cwd: this.box.project, hook_event_name: event, ...stamp, ...fields };
  }

  /** Each gets a call id of its own: the same id twice would be one call through two registrations. */
  toolPayload(event: string, tool_name: string, tool_input: object, fields = {}) {
    const id = this.harness === 'gemini' ? {} : { tool_use_id: randomUUID() };
    return this.payload(event, { tool_name, tool_input, ...id, ...fields });
  }

  send(payload: object | string, { shell = '/bin/sh', env = {} } = {}) {
    const input = typeof payload === 'string' ? payload : JSON.stringify(payload);
    return readReply(this.box.run(shell, this.line, { input, env: { ...this.env, ...env } }));
  }

  async sendAsync(payload: object, { shell = '/bin/sh' } = {}) {
    const { child, done } = this.box.start(shell, this.line, { env: this.env });
    child.stdin.end(JSON.stringify(payload));
    return readReply(await done);
  }

  start = (source = 'startup') => this.send(this.payload('SessionStart', { source }));
  prompt = (prompt: string) => this.send(this.payload(this.names.prompt, { prompt }));
  stop = (continued = false, fields = {}) =>
    this.send(this.payload(this.names.stop, { stop_hook_active: continued, ...fields }));
  before = (tool: string, input: object) => this.send(this.toolPayload(this.names.before, tool, input));
  after = (tool: string, input: object, tool_response: unknown = {}, fields = {}) =>
    this.send(this.toolPayload(this.names.after, tool, input, { tool_response, ...fields }));
  /** Asks about a shell command. */
  shell = (command: string, input = {}) => this.before(this.names.shell, { command, ...input });
  /** Claude Code's event for a call that failed. */
  failed = (tool: string, input: object, error: string) =>
    this.send(this.toolPayload('PostToolUseFailure', tool, input, { error }));

  /** Claude Code's Write: both events, and the file is written in between unless that is refused. */
  write(file: string, content: string) {
    const input = { file_path: this.box.path(file), content };
    const before = this.before('Write', input);
    if (before.decision) return { before };
    this.box.write({ [file]: content });
    return { before, after: this.after('Write', input) };
  }

  log() {
    return this.box.json(['log', '--conversation', this.session, '--limit', '100000']).events;
  }
}

function readReply(result) {
  const reply = result.stdout ? JSON.parse(result.stdout) : {};
  const specific = reply.hookSpecificOutput ?? {};
  return {
    ...result,
    decision: specific.permissionDecision ?? (reply.decision && 'deny'),
    reason: specific.permissionDecisionReason ?? reply.reason,
    context: specific.additionalContext,
    notice: reply.systemMessage,
    output: specific.updatedToolOutput?.stdout,
  };
}

/** Installs the launcher and waits for the resident engine. Returns its process id. */
export async function startEngine(box: Sandbox) {
  await installLauncher(box.host);
  new Agent(box).send({ hook_event_name: 'Nothing' });
  const read = () => Number(box.read(`${box.data}/engine/serving-3`));
  return vi.waitFor(read, { timeout: 60_000, interval: 20 });
}
