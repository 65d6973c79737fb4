import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const DEBIAN = '/usr/lib/postgresql';

function programFolder() {
  const debian = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).map((version) => `${DEBIAN}/${version}/bin`) : [];
  const found = [...debian, ...process.env.PATH.split(path.delimiter)].find((bin) => fs.existsSync(`${bin}/initdb`));
  if (found) return found;
  throw new Error("The queue's tests need PostgreSQL: install Debian's `postgresql`, or put `initdb` on PATH.");
}

/** A server of our own, on a Unix socket in a temporary folder. */
export class Postgres {
  bin = programFolder();
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tack-pg-'));
  /** PostgreSQL refuses to run as root. */
  user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  databases = 0;

  /** Without `durable` it does not wait for the disk, which only a power cut would show. */
  constructor({ durable = false, connections = 100 } = {}) {
    if (this.user) fs.chownSync(this.folder, this.user.uid, this.user.gid);
    this.run('initdb', '-D', 'data', '-U', 'tack', '-A', 'trust', '-E', 'UTF8', '--no-sync');
    const settings = `listen_addresses = ''\nunix_socket_directories = '${this.folder}'\nfsync = ${durable}\nmax_connections = ${connections}\n`;
    fs.appendFileSync(path.join(this.folder, 'data/postgresql.conf'), settings);
    this.control('start');
  }

  run(program: string, ...args: string[]) {
    const options = { ...this.user, cwd: this.folder, env: { LC_ALL: 'C', PATH: '/usr/bin:/bin' }, stdio: 'pipe' };
    return execFileSync(path.join(this.bin, program), args, options).toString();
  }

  /** `immediate` is a crash: the next start has to recover from the log. */
  control(verb: 'start' | 'stop' | 'restart') {
    this.run('pg_ctl', verb, '-D', path.join(this.folder, 'data'), '-l', 'log', '-m', 'immediate', '-w');
  }

  newDatabase() {
    const name = `queue${++this.databases}`;
    this.run('createdb', '-h', this.folder, '-U', 'tack', name);
    return `postgres://tack@/${name}?host=${this.folder}`;
  }

  remove() {
    if (fs.existsSync(path.join(this.folder, 'data/postmaster.pid'))) this.control('stop');
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
