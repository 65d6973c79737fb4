import { type Config, readSection } from '../../base/config/config.ts';
import { writeTrust } from '../../base/config/trust.ts';
import { allSections } from '../config-sections.ts';
import type { Terminal } from '../terminal.ts';

/** Everything that the project's `tack.toml` would run or loosen, and the part of it not accepted yet. */
export function trustRequests(config: Config) {
  const requests = allSections.flatMap((section) => readSection(config, section).requests);
  return { requests, pending: requests.filter((request) => !config.accepted?.includes(request)) };
}

/**
 * Trusts the project. What its `tack.toml` asks for is accepted only when a person says so; the requests that stay
 * open are returned.
 */
export async function grantTrust(terminal: Terminal, config: Config): Promise<string[]> {
  const { requests, pending } = trustRequests(config);
  let open = pending;
  if (pending.length > 0 && terminal.humanPresent) {
    terminal.print(`This project's tack.toml asks to:\n${pending.map((request) => `  - ${request}`).join('\n')}`);
    if (await terminal.approve('Accept these?')) open = [];
  }
  if (config.accepted === undefined || open.length < pending.length) {
    // Worktrees share one record, and another branch may hold requests that this one lacks.
    const accepted = [...(config.accepted ?? []), ...requests.filter((request) => !open.includes(request))];
    await writeTrust(terminal.host, config.project, [...new Set(accepted)]);
  }
  return open;
}
