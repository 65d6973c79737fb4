/** Where harnesses and plugins keep their own items, for reading them. */

export const PLUGIN_MANIFEST = /^(?:(.*)\/)?\.(?:claude|cursor|codex|antigravity)-plugin\/plugin\.json$/;
export const MARKETPLACES = ['.claude-plugin', '.cursor-plugin', '.agents/plugins'].map(
  (at) => `${at}/marketplace.json`,
);
/** A folder of copies made for one harness, such as `codex-skills/`. Claude Code's are in the format that we read. */
export const HARNESS_COPIES =
  /(^|[/-])(codex|cursor|gemini|copilot|opencode|windsurf|antigravity|qwen|kimi|codebuddy|zed)(-[\w-]+)?\//i;
export const PLUGIN_SERVER_FILES = ['.mcp.json', 'mcp.json'];
/** A harness would load a skill folder that holds these as a plugin, hooks and servers included. */
export const PLUGIN_PARTS = /(^|\/)(\.[a-z]+-plugin\/|\.mcp\.json$)/i;

export const PLUGIN_ROOT =
  /\$\{(?:CLAUDE_|CURSOR_)?PLUGIN_ROOT(?::-(?:[^{}$]|\$\w+|\$\{\w+\})*)?\}|\$(?:CLAUDE_)?PLUGIN_ROOT\b/;
export const SKILL_FOLDER = /\$?\{baseDir\}|\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b/;
/** The one spelling of it that the installer replaces. */
export const OWN_FOLDER = '{baseDir}';
/** Keys of a skill's frontmatter that run commands without the model or the user asking. */
export const RUNNING_KEYS = ['hooks', 'mcpServers', 'mcp'];

const under = (folders: string, name: string) => folders.split(' ').map((folder) => `${folder}/${name}`);

export type NativePlaces = Record<'skill' | 'agent' | 'command' | 'rule' | 'instructions' | 'mcp', string[]>;

const SHARED = {
  skill: under('.claude .agents .cursor .codex .gemini .qwen .codebuddy', 'skills'),
  agent: under('.claude .cursor .codex .gemini .qwen .codebuddy', 'agents'),
  command: under('.claude .cursor .gemini .qwen .codebuddy', 'commands'),
  rule: under('.claude .qwen .codebuddy', 'rules'),
  mcp: [
    '.cursor/mcp.json',
    '.codex/config.toml',
    '.gemini/settings.json',
    '.qwen/settings.json',
    '.kimi-code/mcp.json',
  ],
};

/** Relative to the project, or to the home folder. Of two items with one name, the earlier place's keeps it. */
export const NATIVE_PLACES: Record<'project' | 'user', NativePlaces> = {
  project: {
    skill: [...SHARED.skill, ...under('.github .opencode .kimi-code .adal .joycode', 'skills')],
    agent: [...SHARED.agent, ...under('.github .opencode .agents', 'agents')],
    command: [...SHARED.command, '.opencode/commands', '.github/prompts', '.agents/workflows'],
    rule: [...SHARED.rule, ...under('.cursor .agents .joycode', 'rules'), '.github/instructions'],
    instructions: [
      ...['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', 'QWEN.md', 'CODEBUDDY.md'],
      ...['.cursorrules', '.rules', '.github/copilot-instructions.md'],
    ],
    mcp: [
      ...['.mcp.json', ...SHARED.mcp, '.github/mcp.json', '.vscode/mcp.json', '.agents/mcp_config.json'],
      ...['opencode.json', 'opencode.jsonc', '.zed/settings.json', '.joycode/mcp.json'],
    ],
  },
  user: {
    skill: [...SHARED.skill, ...under('.copilot .config/opencode', 'skills')],
    agent: [...SHARED.agent, ...under('.copilot .config/opencode', 'agents')],
    command: [...SHARED.command, '.config/opencode/commands', '.codex/prompts'],
    rule: [...SHARED.rule, '.copilot/instructions'],
    instructions: ['.claude/CLAUDE.md', '.codex/AGENTS.md', '.gemini/GEMINI.md', '.qwen/QWEN.md'],
    mcp: [
      ...['.claude.json', ...SHARED.mcp, '.copilot/mcp-config.json'],
      ...['.config/opencode/opencode.json', '.config/zed/settings.json'],
    ],
  },
};
