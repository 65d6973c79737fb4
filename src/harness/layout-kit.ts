import fs from 'node:fs';
import path from 'node:path';
import type { Finding } from '../base/finding.ts';
import { formatFrontmatter } from '../base/frontmatter.ts';
import type { Host } from '../base/host.ts';
import { joinPath } from '../base/paths.ts';
import type { AgentDefinition, Generated, Layout, McpServer, Place, Setting } from './layout.ts';

/** Makes paths in a harness's own folder: `userFolder` at user scope, else `projectFolder` in the project. */
export function folderAt({ scope, root }: Place, userFolder: string, projectFolder: string) {
  const folder = scope === 'user' ? userFolder : path.join(root, projectFolder);
  return (...parts: string[]) => joinPath(folder, ...parts);
}

/** The first of these that exists, else the last. */
export function existingOr(...files: [string, ...string[]]): string {
  return files.find((file) => fs.existsSync(file)) ?? (files.at(-1) as string);
}

export function jsonSetting(file: string, at: string[], value: unknown, marker?: string): Setting {
  return { file, format: 'json', at, value, ...(marker !== undefined && { marker }) };
}

export function markdownAgent(file: string, agent: AgentDefinition, fields: object): Generated {
  const { name, description, prompt } = agent;
  return { file, content: formatFrontmatter({ name, description, ...fields }, prompt) };
}

/** `*.{ts,tsx}` as separate globs, for harnesses that split a list at every comma. */
export function commaSeparated(globs: string[]): string {
  const expand = (glob: string): string[] => {
    const [braces, options] = /\{([^{}]*)\}/.exec(glob) ?? [];
    if (braces === undefined || options === undefined) return [glob];
    return options.split(',').flatMap((option) => expand(glob.replace(braces, () => option)));
  };
  return globs.flatMap(expand).join(',');
}

/** Cursor's rule file. It looks like YAML, but the `globs` line is taken literally, quotes and all. */
export function mdcRule(folder: string, rule: { name: string; body: string; paths?: string[] }): Generated {
  const globs = rule.paths ? `globs: ${commaSeparated(rule.paths).replace(/[\r\n]/g, '')}\n` : '';
  const content = `---\n${globs}alwaysApply: ${!rule.paths}\n---\n\n${rule.body}\n`;
  return { file: path.join(folder, `tack-${rule.name}.mdc`), content };
}

/** For a file of this machine's whose reader leaves an unset variable as text: a folder would be named after it. */
export function withoutUnsetFolders(server: McpServer, { env }: Host): McpServer {
  if ('url' in server) return server;
  return { ...server, env: server.env.filter((name) => !/^(TACK|XDG_\w+)_HOME$/.test(name) || env[name]) };
}

const WINDOWS_SHELLS = {
  bash: ['bash', '-c'],
  cmd: ['cmd', '/d', '/s', '/c'],
  powershell: ['powershell', '-NoProfile', '-Command'],
};

export function hookShell(host: Host, onWindows: keyof typeof WINDOWS_SHELLS): string[] {
  return host.platform === 'win32' ? WINDOWS_SHELLS[onWindows] : ['/bin/sh', '-c'];
}

/** For consent steps that only the harness itself can record: `doctor` names them. */
export function ownConsent(
  subject: string,
  steps: (place: Place) => [message: string, fix: string][],
): Layout['trust'] {
  return {
    describe: () => undefined,
    grant: async () => [],
    check: async (place) =>
      steps(place).map(([message, fix]): Finding => ({ status: 'unconfirmed', subject, message, fix })),
  };
}
