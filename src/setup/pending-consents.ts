import { ofKind } from '../catalog/item.ts';
import { HOOKS } from '../catalog/selectors.ts';
import { consentsTo, hooksToken, serverToken } from '../packs/consent.ts';
import type { Pack } from '../packs/open.ts';
import { commandLine } from '../packs/read/runnables.ts';
import type { Setup } from './plan.ts';

/** Something of a pack's that the setup wants to run, and this user has not agreed to. */
export interface Pending {
  pack: string;
  id: string;
  /** All that it would run. */
  lines: string[];
  token: string;
}

export function pendingConsents({ plan: { site }, selection }: Setup, packs: Pack[]): Pending[] {
  const wanted = new Set(ofKind(selection.items, 'mcp').map(({ file }) => file));
  return packs.flatMap((pack) => {
    const servers = ofKind(pack.items, 'mcp')
      .filter(({ file }) => wanted.has(file))
      .map((item): Pending => {
        const { server } = item;
        const launch = pack.runnables.servers[item.name];
        const passed =
          'url' in server ? [server.bearerEnv ?? [], Object.values(server.headerEnv ?? {})].flat() : server.env;
        const set = Object.entries(launch?.env ?? ('url' in server ? server.headers : server.values) ?? {});
        const lines = [
          commandLine(launch ?? server),
          ...set.map(([key, value]) => `with ${key}=${value}`),
          ...(passed.length > 0 ? [`given your ${passed.join(', ')}`] : []),
        ];
        return { pack: pack.name, id: `mcp:${item.name}`, lines, token: serverToken(pack, item) };
      });
    const hooks = pack.config.items?.includes(HOOKS) ? pack.runnables.hooks : [];
    const lines = hooks.map(({ event, matcher, command }) => `${event}${matcher ? ` (${matcher})` : ''}: ${command}`);
    const all = [
      ...servers,
      ...(lines.length > 0 ? [{ pack: pack.name, id: HOOKS, lines, token: hooksToken(pack) }] : []),
    ];
    const given = consentsTo(site, pack.name);
    return all.filter(({ token }) => !given.includes(token));
  });
}
