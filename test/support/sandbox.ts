import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const REPO = path.resolve(import.meta.dirname, '../..');
export const TACK = path.join(REPO, 'dist/cli/tack.cjs');

const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_CONFIG_NOSYSTEM: '1',
};

/** A throwaway home with a project in it, and an environment built from nothing. `tack` and `node` are on its PATH. */
export class Sandbox {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tack-')));
  home: string;
  project: string;
  data: string;
  bin = path.join(this.root, 'bin');
  env: Record<string, string>;

  constructor({ git = true, home = 'home', project = 'app', files = {} } = {}) {
    this.home = path.join(this.root, home);
    this.project = path.join(this.home, project);
    this.data = path.join(this.home, '.local/share/tack');
    const tmp = path.join(this.root, 'tmp');
    for (const folder of [this.project, this.bin, tmp]) fs.mkdirSync(folder, { recursive: true });
    fs.symlinkSync(process.execPath, path.join(this.bin, 'node'));
    fs.symlinkSync(TACK, path.join(this.bin, 'tack'));
    this.env = { HOME: this.home, PATH: `${this.bin}:/usr/bin:/bin`, TMPDIR: tmp, LANG: 'C.UTF-8', ...GIT_IDENTITY };
    this.write(files);
    if (git) {
      this.git('init', '-q', '-b', 'main');
      this.commit();
    }
  }

  /** For calling source functions directly. */
  get host() {
    return { home: this.home, cwd: this.project, env: this.env, platform: process.platform, now: Date.now };
  }

  /** Relative to the project, or with `~/` to the home. */
  path(file: string) {
    return file.startsWith('~/') ? path.join(this.home, file.slice(2)) : path.resolve(this.project, file);
  }

  write(files: Record<string, string | Uint8Array>) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  exists(file: string) {
    return fs.existsSync(this.path(file));
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit(message = 'Work') {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }

  run(program: string, args: string[], { input = undefined, env = {}, cwd = '.' } = {}) {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, maxBuffer: 2 ** 28, timeout: 110_000 };
    const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    return { code: status, stdout, stderr };
  }

  tack(args: string[], options = {}) {
    return this.run(process.execPath, [TACK, ...args], options);
  }

  json(args: string[], options = {}) {
    const { stdout, stderr } = this.tack([...args, '--json'], options);
    if (!stdout) throw new Error(`tack ${args.join(' ')} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts a program without waiting for it. */
  start(program: string, args: string[], { env = {}, cwd = '.' } = {}) {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
    return { child, output, done };
  }

  /** Runs `tack` on a real terminal, typing each answer once its question has appeared. */
  tackAsHuman(args: string[], answers: [question: RegExp, keys: string][], options = {}) {
    const line = ['tack', ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
    const { child, output, done } = this.start(
      'script',
      ['-qec', `stty cols 120 rows 50; ${line}`, '/dev/null'],
      options,
    );
    const waiting = [...answers];
    let seen = 0;
    child.stdout.on('data', () => {
      if (!waiting[0]?.[0].test(output.stdout.slice(seen))) return;
      seen = output.stdout.length;
      child.stdin.write(waiting.shift()[1]);
    });
    return done;
  }

  /** Every file, link and folder in the home, with content and mode, apart from git's and tackroom's own data. */
  snapshot(folder = this.home, entries = {}) {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      const name = path.relative(this.home, file);
      if (entry.name === '.git' || file === this.data) continue;
      if (entry.isSymbolicLink()) entries[name] = `-> ${fs.readlinkSync(file)}`;
      else if (entry.isFile())
        entries[name] = `${fs.statSync(file).mode.toString(8)} ${fs.readFileSync(file, 'latin1')}`;
      else if (entry.isDirectory()) {
        if (!this.data.startsWith(file)) entries[name] = 'folder';
        this.snapshot(file, entries);
      }
    }
    return entries;
  }

  remove() {
    if (fs.existsSync(path.join(this.data, 'daemon'))) this.tack(['daemon', 'stop'], { cwd: this.root });
    if (fs.existsSync(path.join(this.data, 'engine'))) this.tack(['engine', 'stop'], { cwd: this.root });
    const remove = () => fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    try {
      remove();
    } catch {
      // A process on its way out has written a last file, and Node's own retries do not list the folder again.
      remove();
    }
  }
}
