import path from 'node:path';
import { readText } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { peekJson, valueAt } from '../base/json.ts';
import { isRecord } from '../base/schema.ts';
import { parseToml } from '../base/toml.ts';
import { isDesktopPlugin } from './drivers/codex-thread.ts';
import { qwenHome } from './layouts/qwen.ts';
import { codexHome } from './trust/codex.ts';

/** A harness's own desktop control in a headless run. */
interface Desktop {
  /** Why it cannot be used on this machine, if so. */
  obstacle(host: Host): string | undefined;
  /** MCP servers to permit, where its driver does not see to that. */
  tools?: string[];
}

const DESKTOPS: Record<string, Desktop> = {
  claude: { obstacle: () => 'it is only for interactive sessions on macOS, where a person approves each app' },
  codex: {
    obstacle(host) {
      const file = path.join(codexHome(host), 'config.toml');
      const plugins = valueAt(parseToml(readText(file) ?? '', file), ['plugins']);
      const isOn = (id: string) => isDesktopPlugin(id) && valueAt(plugins, [id, 'enabled']) !== false;
      if (isRecord(plugins) && Object.keys(plugins).some(isOn)) return undefined;
      return `its Computer Use plugin, from the Codex app for macOS and Windows, is not enabled in ${file}`;
    },
  },
  codebuddy: { obstacle: ({ platform }) => (platform === 'darwin' ? undefined : 'its ComputerUse tool is for macOS') },
  qwen: {
    tools: ['node-repl'],
    obstacle(host) {
      const file = path.join(qwenHome(host), 'settings.json');
      if (valueAt(peekJson(file), ['mcpServers', 'node-repl'])) return undefined;
      return `its computer-use skill needs the node-repl server, which is not in ${file}. The skill adds it on first use`;
    },
  },
  kimi: { obstacle: () => 'it is a plugin for macOS and Windows, which tackroom cannot switch on for one run' },
};

/** How a program on Linux finds the screen and the accessibility bus. */
export const DESKTOP_VARIABLES = [
  ...['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY'],
  ...['XDG_RUNTIME_DIR', 'XDG_SESSION_TYPE', 'DBUS_SESSION_BUS_ADDRESS'],
];

export const desktopOf = (harness: string): Desktop =>
  DESKTOPS[harness] ?? { obstacle: () => 'it has none that tackroom knows of' };
