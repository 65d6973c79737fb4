import type { Environment } from '../../base/host.ts';
import type { Driver } from '../driver.ts';
import { askGuards, policyFlags } from './gemini-relay.ts';

/** A harness that speaks the Agent Client Protocol. */
export interface AcpAgent {
  name: string;
  program?: string;
  provider?: string;
  /** They select its mode that edits the workspace unasked and asks for the rest, where it has one. */
  args: string[];
  env?: Environment;
  /** Without a flag, the model is chosen through the protocol. */
  modelFlag?: string;
  variables: RegExp;
  /** What each of its token counts covers, if it gives any that can be added up. */
  tokens?: 'request' | 'turn' | 'session';
  /** Its count of input includes what was read from the cache. */
  inputHasCached?: boolean;
  cost?: boolean;
  /** It has no such mode, so the run permits edits within the workspace. */
  asksToEdit?: boolean;
  /** It calls no tool hooks, so it is made to ask, and the run calls them. */
  relay?: { flags: typeof policyFlags; askGuards: typeof askGuards };
  /** It reports a failed request as a last message that looks like this, and ends its turn as usual. */
  errorMessage?: RegExp;
  trustsFolders?: boolean;
  /** The variable that switches its desktop control, and the flags that permit that tool. */
  desktop?: { variable: string; flags: string[] };
}

const AGENTS: AcpAgent[] = [
  {
    name: 'gemini',
    provider: 'gcp.gen_ai',
    args: ['--acp', '--approval-mode', 'default'],
    relay: { flags: policyFlags, askGuards },
    asksToEdit: true,
    modelFlag: '--model',
    variables: /^(?:GEMINI_|GOOGLE_)/,
    tokens: 'turn',
    inputHasCached: true,
    trustsFolders: true,
  },
  {
    name: 'opencode',
    args: ['acp'],
    // Left to itself it runs every command unasked.
    env: { OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', webfetch: 'ask', websearch: 'ask' }) },
    variables: /^(?:OPENCODE_|ANTHROPIC_|OPENAI_|OPENROUTER_|GEMINI_|GOOGLE_)/,
    // Its token counts cover only a turn's last request.
    cost: true,
  },
  {
    name: 'qwen',
    args: ['--acp', '--approval-mode', 'auto-edit'],
    modelFlag: '--model',
    variables: /^(?:QWEN_|OPENAI_|DASHSCOPE_)/,
    tokens: 'request',
    inputHasCached: true,
  },
  {
    name: 'copilot',
    args: ['--acp', '--allow-tool', 'write'],
    modelFlag: '--model',
    variables: /^COPILOT_/,
    errorMessage: /^Error: /,
    tokens: 'session',
    inputHasCached: true,
    trustsFolders: true,
  },
  {
    name: 'codebuddy',
    args: ['--acp', '--permission-mode', 'acceptEdits'],
    modelFlag: '--model',
    variables: /^CODEBUDDY_/,
    desktop: { variable: 'CODEBUDDY_COMPUTER_USE_ENABLED', flags: ['--allowedTools', 'ComputerUse'] },
  },
  { name: 'kimi', provider: 'moonshot_ai', args: ['acp'], variables: /^(?:KIMI_|MOONSHOT_)/, asksToEdit: true },
  { name: 'cursor', program: 'agent', args: ['acp'], variables: /^CURSOR_/, asksToEdit: true },
  { name: 'hermes', args: ['acp'], variables: /^(?:HERMES_|OPENROUTER_|OPENAI_|ANTHROPIC_)/, asksToEdit: true },
];

export const acpDrivers = AGENTS.map(
  (agent): Driver => ({
    name: agent.name,
    program: agent.program ?? agent.name,
    provider: agent.provider,
    reports: { tokens: agent.tokens !== undefined, cost: agent.cost ?? false },
    variables: agent.variables,
    trustsFolders: agent.trustsFolders,
    rewritesSettings: true,
    cannotEnforce({ readOnly, network, deniedTools }) {
      const asked = network === false ? 'close the network' : readOnly ? 'forbid edits' : 'withhold a tool';
      return network === false || readOnly || deniedTools?.length
        ? `the Agent Client Protocol has no way to ${asked}`
        : undefined;
    },
    command: ({ host, model, access: { desktop } }) => ({
      args: [
        ...agent.args,
        ...(agent.relay?.flags(host) ?? []),
        ...(model && agent.modelFlag ? [`${agent.modelFlag}=${model}`] : []),
        ...((desktop && agent.desktop?.flags) || []),
      ],
      env: {
        ...agent.env,
        ...(agent.desktop && desktop !== undefined && { [agent.desktop.variable]: String(desktop) }),
      },
    }),
    connect: async (...args) => (await import('./acp.ts')).connect(agent, ...args),
  }),
);
