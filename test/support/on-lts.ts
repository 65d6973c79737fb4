// Runs the product's tests, with the given arguments, on the current long-term release of Node.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ltsNode } from '../clients/support/programs.ts';
import { REPO } from './sandbox.ts';

const node = ltsNode();
const vitest = [path.join(REPO, 'node_modules/vitest/vitest.mjs'), 'run', '--project', 'product'];
const env = { ...process.env, PATH: path.dirname(node) + path.delimiter + process.env.PATH };
const { status } = spawnSync(node, [...vitest, ...process.argv.slice(2)], { cwd: REPO, env, stdio: 'inherit' });
process.exit(status ?? 1);
