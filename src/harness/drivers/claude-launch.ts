import { findProgram } from '../../base/process.ts';
import type { Driver, Launch } from '../driver.ts';
import { commonMcpEntry } from '../translate.ts';

const WEB = ['WebFetch', 'WebSearch'];
const SHELLS = ['Bash', 'PowerShell', 'Monitor'];
const EDITORS = ['Edit', 'Write', 'NotebookEdit'];

const mcpRule = (tool: string) => `mcp__${tool.replace('/', '__')}`;

function hasSandbox({ host }: Launch): boolean {
  return host.platform === 'darwin' || ['bwrap', 'socat'].every((name) => findProgram(host, name));
}

function settingsOf(launch: Launch) {
  const { readOnly, network, web, commands = [], tools = [], deniedTools = [] } = launch.access;
  const sandboxed = network === false && hasSandbox(launch);
  const noShell = readOnly || (network === false && !sandboxed);
  const exact = commands.map((command) => command.replace(/[\\()*]/g, '\\$&'));
  return {
    permissions: {
      allow: [
        ...exact.flatMap((command) => [`Bash(${command})`, `Bash(${command} *)`]),
        ...tools.map(mcpRule),
        ...(network || web ? WEB : []),
      ],
      deny: [
        // Nobody is there to answer a questionnaire, and the agent must stay in the run's own worktree.
        ...['AskUserQuestion', 'EnterWorktree'],
        ...deniedTools.map(mcpRule),
        ...(network === false && !web ? WEB : []),
        ...(noShell ? SHELLS : []),
        ...(readOnly ? EDITORS : []),
      ],
    },
    ...(sandboxed && {
      sandbox: {
        enabled: true,
        failIfUnavailable: true,
        allowUnsandboxedCommands: false,
        network: { deniedDomains: ['*'] },
      },
    }),
  };
}

export const claudeDriver: Driver = {
  name: 'claude',
  program: 'claude',
  provider: 'anthropic',
  reports: { tokens: true, cost: true },
  variables: /^(?:ANTHROPIC_|CLAUDE_)/,
  command(launch) {
    const { model, resume, maxCostUsd, access } = launch;
    const servers = Object.entries(launch.mcpServers).map(([name, server]) => [name, commonMcpEntry(server)]);
    const lacksSandbox = access.network === false && !access.readOnly && !hasSandbox(launch);
    return {
      args: [
        ...['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
        ...['--permission-mode', 'acceptEdits', '--permission-prompt-tool', 'stdio'],
        ...['--settings', JSON.stringify(settingsOf(launch))],
        ...(servers.length > 0 ? ['--mcp-config', JSON.stringify({ mcpServers: Object.fromEntries(servers) })] : []),
        ...(access.network === false ? ['--strict-mcp-config'] : []),
        ...(model ? [`--model=${model}`] : []),
        ...(resume ? [`--resume=${resume}`] : []),
        ...(maxCostUsd ? [`--max-budget-usd=${maxCostUsd}`] : []),
      ],
      env: {
        // Either of these would switch hooks off.
        ...{ CLAUDE_CODE_SIMPLE: undefined, CLAUDE_CODE_SAFE_MODE: undefined },
        // A turn would end, and the run with it, while a subagent is still at work.
        CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      },
      notices: lacksSandbox
        ? ["Claude Code's sandbox needs bubblewrap and socat. To keep the network closed, this run has no shell."]
        : [],
    };
  },
  connect: async (...args) => (await import('./claude.ts')).connect(...args),
};
