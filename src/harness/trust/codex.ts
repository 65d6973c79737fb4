import path from 'node:path';
import { readText } from '../../base/files.ts';
import type { Finding } from '../../base/finding.ts';
import { findRepository, mainWorktree } from '../../base/git.ts';
import type { Host } from '../../base/host.ts';
import { valueAt } from '../../base/json.ts';
import { isInside } from '../../base/paths.ts';
import { findProgram } from '../../base/process.ts';
import { parseToml } from '../../base/toml.ts';
import { count } from '../../base/words.ts';
import type { Layout, Place, Setting } from '../layout.ts';

export const codexHome = (host: Host) => host.env.CODEX_HOME || path.join(host.home, '.codex');

const configFile = (host: Host) => path.join(codexHome(host), 'config.toml');

function isProjectTrusted({ host, scope, root }: Place): boolean {
  if (scope === 'user') return true;
  const config = parseToml(readText(configFile(host)) ?? '', configFile(host));
  const repository = findRepository(root);
  const levels = [root, ...(repository ? [repository.root, mainWorktree(repository)] : [])].map((folder) =>
    valueAt(config, ['projects', folder, 'trust_level']),
  );
  return levels.find((level) => level !== undefined) === 'trusted';
}

/** Our hooks at this place as Codex itself sees them, or `undefined` when it cannot be asked. */
async function ourHooks(place: Place, commands: string[]) {
  const { listCodexHooks } = await import('./codex-app-server.ts');
  const isHere = (file: string) => isInside(codexHome(place.host), file) === (place.scope === 'user');
  const hooks = await listCodexHooks(place.host, place.root);
  return hooks?.filter((hook) => commands.includes(hook.command) && isHere(hook.sourcePath));
}

const finding = (status: Finding['status'], message: string, fix?: string): Finding[] => [
  { status, subject: 'codex', message, fix },
];

export const codexTrust: Layout['trust'] = {
  describe(place) {
    const step = `mark tackroom's hooks${isProjectTrusted(place) ? '' : ' and this project'} as trusted in Codex`;
    return findProgram(place.host, 'codex') ? step : `${step} (the hooks only once \`codex\` is on the PATH)`;
  },

  // Codex lists a project's hooks only once the project is trusted, so these are two steps.
  async grant(place, commands) {
    const setting = (at: string[], value: string): Setting => ({
      file: configFile(place.host),
      format: 'toml',
      at,
      value,
    });
    if (!isProjectTrusted(place)) return [setting(['projects', place.root, 'trust_level'], 'trusted')];
    const open = (await ourHooks(place, commands))?.filter((hook) => hook.trustStatus !== 'trusted') ?? [];
    return open.map((hook) => setting(['hooks', 'state', hook.key, 'trusted_hash'], hook.currentHash));
  },

  async check(place, commands) {
    const fix = 'Review them with /hooks in Codex, or run `tack setup --trust-harness`.';
    if (!isProjectTrusted(place)) {
      const message = 'This project is not trusted, so Codex silently skips its hooks, agents and MCP servers.';
      return finding('action', message, 'Trust it in Codex and review /hooks, or run `tack setup --trust-harness`.');
    }
    if (commands.length === 0) return [];
    const hooks = await ourHooks(place, commands);
    if (!hooks) {
      const [cause, remedy] = findProgram(place.host, 'codex')
        ? ['`codex app-server` did not answer', 'repair or upgrade Codex']
        : ['`codex` is not on the PATH', 'put it there'];
      return finding(
        'unconfirmed',
        `Trust in our hooks cannot be checked or recorded, because ${cause}. Codex skips untrusted ones silently.`,
        `Review them with /hooks in Codex, or ${remedy} and then run \`tack setup --trust-harness\`.`,
      );
    }
    if (hooks.length === 0) {
      const fix = 'Codex drops a hooks.json with an unknown top-level key or an http handler. See /hooks in Codex.';
      return finding('error', 'Codex does not load the hooks.', fix);
    }
    const off = hooks.filter((hook) => hook.trustStatus !== 'trusted' || !hook.enabled);
    if (off.length === 0) return finding('ok', `Codex lists ${count(hooks.length, 'hook')} of ours as trusted.`);
    return finding('action', `Codex silently skips ${count(off.length, 'untrusted or disabled hook')} of ours.`, fix);
  },
};
