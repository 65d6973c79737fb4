import { COMPOSE_PROGRAMS, DOCKER, ENGINE_OPTIONS } from './containers.ts';

/** How a program names the command that it goes on to run. Lists are words with spaces between them. */
export interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** Operands that come before the command, such as a duration or a host. */
  skip?: number;
  /** Options whose value is a shell command. */
  code?: string;
  /** The operands are joined and given to a shell. */
  joins?: boolean;
  /** Options whose value is the folder to run in. */
  folder?: string;
  /** With one of these options it runs nothing. */
  inert?: string;
  /** The command only ever follows `--`. */
  dashes?: boolean;
  /** The command is a package name, which may carry a version. */
  package?: boolean;
  remote?: boolean;
  background?: boolean;
}

export const CONTAINER =
  '-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint --platform -l --label -m --memory --cpus -h --hostname --add-host --cap-add --cap-drop --device --gpus --restart --pull --volumes-from --tmpfs --security-opt --shm-size --ulimit --index --link --pid --ipc --log-driver';
const COMPOSE = '-f --file -p --project-name --profile --project-directory';
const KUBE = '-n --namespace -c --container --context --kubeconfig --image --cluster';
const NODE_RUNNER = '-p --package -w --workspace --filter -F --prefix -C --dir --cwd --registry --cache';
const UV = '--with --from --python -p --project --directory --package --extra --group --env-file --index --spec';

const execOrRun = (programs: string, groups: string[]) =>
  programs
    .split('|')
    .flatMap((program) => groups.map((group) => `${program}${group} exec|${program}${group} run`))
    .join('|');

/** Keyed by program, or by program and subcommand; `|` separates other names. */
const TABLE: Record<string, Wrapper> = {
  'sudo|doas|pkexec|run0|gsudo': {
    valued: '-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t',
    folder: '-D --chdir',
    inert: '-l --list -e --edit -v',
  },
  'su|runuser|sg': { valued: '-s --shell -g -G -u', code: '-c --command', dashes: true },
  'gosu|su-exec|setuidgid|taskset|chrt|faketime|setarch': { skip: 1 },
  env: { valued: '-u --unset -C --chdir -P', folder: '-C --chdir', code: '-S --split-string' },
  command: { inert: '-v -V' },
  'builtin|nohup|busybox|toybox|chronic|unbuffer|noglob|nocorrect|winpty|cross-env|fakeroot|torsocks|tini|dumb-init|rlwrap|eatmydata|valgrind|arch|ifne|corepack|rtk|shx':
    {},
  'setsid|daemonize': { background: true },
  exec: { valued: '-a' },
  'time|gtime': { valued: '-f --format -o --output' },
  'nice|ionice': { valued: '-n --adjustment -c --class' },
  'timeout|gtimeout': { valued: '-s --signal -k --kill-after', skip: 1 },
  stdbuf: { valued: '-i -o -e' },
  'caffeinate|xvfb-run': { valued: '-t -w -n -s --server-args' },
  'strace|ltrace|dtruss': { valued: '-e -o -p -s -u' },
  'proxychains|proxychains4|sshpass': { valued: '-f -p' },
  'systemd-run|unshare|nsenter|firejail|setpriv': { valued: '-u --unit -p --property -t --target --uid --gid' },
  flock: { valued: '-w --timeout -E', skip: 1, code: '-c --command' },
  chroot: { skip: 1, remote: true },
  script: { valued: '-t -T -I -O -B', skip: 1, code: '-c --command' },
  'watch|cross-env-shell': { valued: '-n --interval', joins: true },
  'entr|watchexec': { valued: '-e --exts -w --watch -i --ignore', joins: true },
  'nix-shell': { code: '--run --command', dashes: true },
  nodemon: { code: '-x --exec', dashes: true },
  screen: { valued: '-S -t -c', inert: '-r -x -X', background: true },
  'tmux new|tmux new-session|tmux new-window|tmux neww|tmux split-window|tmux splitw': {
    valued: '-s -n -t -c -x -y -e -L -S',
    folder: '-c',
    joins: true,
    background: true,
  },
  'tmux send-keys|tmux send': { valued: '-t -L -S', joins: true, background: true },
  wsl: { valued: '-d --distribution -u --user --cd', inert: '--unregister --list -l --install --shutdown' },
  'npx|pnpx|bunx|npm exec|npm x|pnpm exec|pnpm dlx|yarn exec|yarn dlx|bun x': {
    valued: NODE_RUNNER,
    code: '-c --call',
    folder: '-C --dir --cwd',
    package: true,
  },
  'uvx|uv run|uv tool run|pipx run': { valued: UV, folder: '--directory', package: true },
  'poetry run|pipenv run|pdm run|hatch run|rye run|pixi run|bundle exec|composer exec|rbenv exec|pyenv exec|asdf exec|volta run|fnm exec|devbox run|stack exec|cabal exec|opam exec|dotnet tool run|spring|dotenv run':
    {},
  'conda run|mamba run|micromamba run': { valued: '-n --name -p --prefix --cwd', folder: '--cwd' },
  'direnv exec|rustup run|nvm exec': { skip: 1 },
  'dotenv|env-cmd|dotenvx run|op run|doppler run|infisical run|railway run|foreman run': {
    valued: '-e -f -c -v -p --env --env-file --config --project --environment --service',
  },
  'aws-vault exec|chamber exec|mise exec|mise x|lerna exec|vault exec|teller run': { dashes: true },
  'git submodule foreach': { joins: true, valued: '-C -c' },
  'git bisect run': {},
  'git rebase': { code: '-x --exec', dashes: true },
  ssh: { valued: '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w', skip: 1, joins: true, remote: true },
  'vagrant ssh|gcloud compute ssh|fly ssh console|flyctl ssh console': {
    code: '-c -C --command',
    dashes: true,
    remote: true,
  },
  'heroku run': { valued: '-a --app -r --remote -s --size', joins: true, remote: true },
  'aws ecs execute-command': { code: '--command', dashes: true, remote: true },
  ansible: { code: '-a --args', dashes: true, remote: true },
  'adb shell': { valued: '-s', joins: true, remote: true },
  [execOrRun(DOCKER, ['', ' container'])]: { valued: `${CONTAINER} ${ENGINE_OPTIONS}`, skip: 1, remote: true },
  [`${execOrRun(DOCKER, [' compose'])}|${execOrRun(COMPOSE_PROGRAMS, [''])}`]: {
    valued: `${CONTAINER} ${COMPOSE} ${ENGINE_OPTIONS}`,
    skip: 1,
    remote: true,
  },
  'kubectl exec|oc exec|oc rsh|lxc exec|incus exec|multipass exec|limactl shell': {
    valued: KUBE,
    skip: 1,
    remote: true,
  },
  'kubectl run|kubectl debug': { valued: KUBE, dashes: true, remote: true },
};

const KEYS = Object.keys(TABLE);

export function wrappersNamed(program: string): [subcommand: string[], Wrapper][] {
  return KEYS.filter((key) => key.includes(program)).flatMap((key) =>
    key
      .split('|')
      .map((name) => name.split(' '))
      .filter(([first]) => first === program)
      .map(([, ...subcommand]): [string[], Wrapper] => [subcommand, TABLE[key] as Wrapper]),
  );
}

/** Programs whose arguments are data or their own subcommands, never a command to run. */
export const TAKES_DATA = new Set(
  `echo printf print cat tee less more head tail grep egrep fgrep rg ag ack sed awk jq yq man info help tldr whatis apropos which
  whereis where type hash history alias ls test [ : true false touch mkdir cp mv rm ln cd export read diff wc sort file stat tar
  git gh glab hg svn jj docker podman kubectl helm aws gcloud gsutil az terraform tofu pulumi mc rclone npm pnpm yarn bun deno pip
  pip3 uv poetry conda cargo go gem brew apt apt-get apt-cache dnf yum apk pacman snap choco winget scoop asdf mise make just node
  python ruby perl php java curl wget http pgrep pkill killall ps systemctl service journalctl logger say notify-send code vim
  nvim nano open claude codex gemini tack pytest jest vitest cowsay figlet complete compgen write-host write-output hdfs hadoop`.split(
    /\s+/,
  ),
);
