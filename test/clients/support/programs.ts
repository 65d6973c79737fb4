import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE, outsidePackage } from '../../support/outside-package.ts';

const NODE = '24.16.0';
const NODE_LTS = '26.10.0';
const RIPGREP = '15.2.0';

/** Installs a program from conda-forge, once per machine. Returns its path. */
function condaProgram(name: string, version: string, program: string) {
  const prefix = path.join(CACHE, `conda+${name}@${version}`);
  // A conda folder cannot be moved into place, so a mark says that it is whole.
  const whole = path.join(prefix, '.whole');
  if (!fs.existsSync(whole)) {
    fs.rmSync(prefix, { recursive: true, force: true });
    const args = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', `${name}=${version}`];
    try {
      execFileSync('micromamba', args, { stdio: ['ignore', 'ignore', 'inherit'] });
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
      throw new Error(
        `The client tests need ${name} ${version}. Put it on PATH, or install micromamba (https://mamba.readthedocs.io) so that it can come from conda-forge.`,
      );
    }
    fs.writeFileSync(whole, '');
  }
  return path.join(prefix, 'bin', program);
}

/** The running Node if it is at least `oldest`, else Node 24. */
export function nodeFor(oldest: string) {
  const isEnough = process.versions.node.localeCompare(oldest, 'en', { numeric: true }) >= 0;
  return isEnough ? process.execPath : condaProgram('nodejs', NODE, 'node');
}

export const ltsNode = () => condaProgram('nodejs', NODE_LTS, 'node');

function onPathOrConda(name: string, version: string, program: string) {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, program));
  return onPath.find((file) => fs.existsSync(file)) ?? condaProgram(name, version, program);
}

export const ripgrep = () => onPathOrConda('ripgrep', RIPGREP, 'rg');

/** What Claude Code's sandbox is made of. */
export const sandboxPrograms = () => [
  onPathOrConda('bubblewrap', '0.11.1', 'bwrap'),
  onPathOrConda('socat', '1.8.1.3', 'socat'),
];

/** The words that start a client, which is installed first if need be. */
export function commandOf({ npm, version, entry, node }) {
  const file = path.join(outsidePackage(npm, version), entry);
  return node ? [nodeFor(node), file] : [file];
}
