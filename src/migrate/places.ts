import fs from 'node:fs';
import path from 'node:path';
import type { Scope } from '../base/config/config.ts';
import { listFolder, realTarget } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import { peekJson, valueAt } from '../base/json.ts';
import type { Project } from '../base/project.ts';
import { isRecord } from '../base/schema.ts';

// Where ECC keeps things. These are its folders, whichever harness they lie under. Only those that exist are listed.

type Where = { host: Host; project: Project };

export const existing = (paths: (string | undefined)[]) => [
  ...new Set(paths.flatMap((file) => (file && fs.existsSync(file) ? realTarget(file) : []))),
];

export const claudeFolder = ({ env, home }: Host) => env.CLAUDE_CONFIG_DIR || path.join(home, '.claude');

/** Many set ECC's variables in Claude Code's settings, where its hooks see them and a terminal does not. */
export function withEccVariables(host: Host): Host {
  const given = valueAt(peekJson(path.join(claudeFolder(host), 'settings.json')), ['env']);
  const own = Object.entries(isRecord(given) ? given : {}).filter(([name]) => /^(?:ECC_|CLV2_|CLAUDE_PACK)/.test(name));
  return { ...host, env: { ...Object.fromEntries(own.map(([name, value]) => [name, String(value)])), ...host.env } };
}

const INSTALL_FOLDERS: Record<Scope, string> = {
  user: '.claude .codex .opencode .config/opencode .qwen .hermes .openclaw',
  project: '.claude .cursor .codebuddy .gemini .agent .agents .zed .joycode .kimi .kimi-code .adal',
};

/** The home folder, and the project's unless that is the same one. */
export function rootsOf({ host, project }: Where): [Scope, string][] {
  const home = realTarget(host.home);
  return project.root === home
    ? [['user', home]]
    : [
        ['user', home],
        ['project', project.root],
      ];
}

const inRoots = (where: Where, names: (scope: Scope, root: string) => string[]) =>
  rootsOf(where).flatMap(([scope, root]) =>
    existing(names(scope, root).map((name) => path.resolve(root, name))).map((file) => ({ scope, root, file })),
  );

export function ledgers(where: Where) {
  return rootsOf(where).flatMap(([scope, root]) =>
    INSTALL_FOLDERS[scope].split(' ').flatMap((name) => {
      const folder = path.join(root, name);
      const files = ['ecc/install-state.json', 'ecc-install-state.json'].map((file) => path.join(folder, file));
      return existing(files).map((file) => ({ scope, root, file, folder }));
    }),
  );
}

export const selectionFiles = (where: Where) =>
  inRoots(where, (scope) => (scope === 'project' ? ['ecc-install.json'] : []));

/** Files that a harness loads hooks from, each with the harness's folder name. */
export function settingsFiles(where: Where) {
  const names = [
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.cursor/hooks.json',
    '.codebuddy/settings.json',
    '.codex/hooks.json',
  ];
  const moved = (name: string) => name.replace(/^\.claude(?=\/)/, () => claudeFolder(where.host));
  return names.flatMap((name) =>
    inRoots(where, (scope) => [scope === 'user' ? moved(name) : name]).map((found) => ({
      ...found,
      target: name.slice(1, name.indexOf('/')),
    })),
  );
}

export function hookifyFiles(where: Where) {
  return inRoots(where, (_, root) =>
    listFolder(path.join(root, '.claude'))
      .filter(({ name }) => /^hookify\..+\.local\.md$/i.test(name))
      .map(({ name }) => `.claude/${name}`),
  );
}

export function vaults({ host, project }: Where): string[] {
  const here = host.env.ECC_MEMORY_PROJECT_ROOT || path.join(project.root, '.ecc/memory');
  return existing([here, host.env.ECC_MEMORY_USER_ROOT || path.join(host.home, '.ecc/memory')]);
}

/** Newest location first. */
export function instinctRoots({ env, home }: Host): string[] {
  const xdg = env.XDG_DATA_HOME && path.join(env.XDG_DATA_HOME, 'ecc-homunculus');
  return existing([
    env.CLV2_HOMUNCULUS_DIR,
    xdg,
    path.join(home, '.local/share/ecc-homunculus'),
    path.join(home, '.claude/homunculus'),
  ]);
}

/** The projects that ECC has observed: the folder of each, and where ECC keeps its data. */
export function registeredProjects(host: Host): { root: string; folder: string }[] {
  return instinctRoots(host).flatMap((store) => {
    const registry = peekJson(path.join(store, 'projects.json'));
    return listFolder(path.join(store, 'projects')).flatMap(({ name }) => {
      const folder = path.join(store, 'projects', name);
      const root = valueAt(registry, [name, 'root']) ?? valueAt(peekJson(path.join(folder, 'project.json')), ['root']);
      return typeof root === 'string' && path.isAbsolute(root) ? { root, folder } : [];
    });
  });
}

export function dataHomes({ env, home }: Host): string[] {
  return existing([
    env.ECC_AGENT_DATA_HOME?.replace(/^~(?=\/)/, () => home),
    path.join(home, '.claude'),
    path.join(home, '.cursor/ecc'),
  ]);
}

export function sessionFiles(host: Host): string[] {
  return dataHomes(host)
    .flatMap((root) => [path.join(root, 'session-data'), path.join(root, 'sessions')])
    .flatMap((folder) =>
      listFolder(folder).flatMap(({ name }) => (name.endsWith('-session.tmp') ? path.join(folder, name) : [])),
    );
}
