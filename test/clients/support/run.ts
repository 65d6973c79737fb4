// Installs the clients, then runs Vitest with the given arguments where there is no network but loopback.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { outsidePackage } from '../../support/outside-package.ts';
import { REPO } from '../../support/sandbox.ts';
import { CLIENTS } from './clients.ts';
import { ISOLATED } from './network.ts';
import { commandOf, ripgrep, sandboxPrograms } from './programs.ts';

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

const probe = spawnSync('unshare', [...ISOLATED, 'true'], { encoding: 'utf8' });
if (probe.status !== 0) {
  const cause = probe.error?.message ?? probe.stderr.trim();
  stop(`The client tests need Linux user namespaces, \`unshare\` and \`ip\`, and do not run without them: ${cause}`);
}

try {
  for (const client of Object.values(CLIENTS)) commandOf(client);
  ripgrep();
  sandboxPrograms();
  outsidePackage('ecc-universal', '2.0.0');
  outsidePackage('@playwright/mcp', '0.0.88');
} catch (error) {
  stop(error.message);
}

const vitest = [process.execPath, path.join(REPO, 'node_modules/vitest/vitest.mjs'), 'run', '--project', 'clients'];
const run = spawnSync('unshare', [...ISOLATED, ...vitest, ...process.argv.slice(2)], { cwd: REPO, stdio: 'inherit' });
process.exit(run.status ?? 1);
