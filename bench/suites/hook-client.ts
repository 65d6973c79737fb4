import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { CLIENTS } from '../../test/clients/support/clients.ts';
import { ISOLATED } from '../../test/clients/support/network.ts';
import { commandOf, ripgrep } from '../../test/clients/support/programs.ts';
import { outsidePackage } from '../../test/support/outside-package.ts';

export default function hookClient() {
  // These download, so they come before the network goes.
  commandOf(CLIENTS.claude);
  ripgrep();
  const ecc = outsidePackage('ecc-universal', '2.0.0');
  const script = path.join(import.meta.dirname, '../hooks/in-client.ts');
  execFileSync('unshare', [...ISOLATED, process.execPath, ...process.execArgv, script, ecc], { stdio: 'inherit' });
}
