// Matches of a rule that turn out to be about something that holds nothing worth keeping.
import path from 'node:path';
import { smallText } from '../disk.ts';
import { absolutePath, type Command, readOptions } from '../shell/index.ts';
import { SCRATCH_NAME } from './names.ts';
import type { Finding, Scene } from './types.ts';

const COMPOSE_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];
const REBUILT_VOLUME = /(?:^|[\W_])(?:node_modules|cache|target|vendor|bundle|venv|deps|build)$/i;
const LOCAL_CLUSTER = /^(?:kind-.+|k3d-.+|minikube|docker-desktop|rancher-desktop|orbstack|colima)$/;
const KUBE_OPTIONS = '-n --namespace --context --kube-context -f --filename -k -l --selector --grace-period --timeout';
const EXPIRING_KEYS = /(?:^|[=:])(?:cache|rate[-_]?limit|throttle|lock)s?[:_-].*\*/i;
const BUILT_PROGRAM = /^(?:\.\/)?(?:target|\.?build|dist|out|zig-out)\//;

/** A cluster or a bucket that is called just `test` is as a rule one that a team shares. */
const isForOneRun = (name: string) => SCRATCH_NAME.test(name) && !/^test(?:ing)?$/i.test(name);
const isRebuilt = (volume: string) => SCRATCH_NAME.test(volume) || REBUILT_VOLUME.test(volume);

export function isThrowaway({ rule }: Finding, command: Command, scene: Scene): boolean {
  const { args, words, program } = command;
  if (rule === 'database.flush') {
    const lister = words.find(({ source }) => source)?.source?.command;
    return lister?.name === command.name && lister.args.some((arg) => EXPIRING_KEYS.test(arg));
  }
  if (words.some(({ resolved }) => !resolved) || command.remote !== undefined) return false;
  if (rule === 'containers.volumes') return takesNoData(command, scene);
  if (rule === 'cluster.delete') return /^(?:kubectl|k|helm)$/.test(command.name) && isInScratchCluster(command, scene);
  if (rule === 'cloud.storage')
    return args.slice(0, 2).join() === 's3,rm' && /^s3:\/\/[^/]+\/(?:.*\/)?(?:te?mp|scratch)\/./.test(args[2] ?? '');
  // The program that is being developed here, tried out on what it has just been given.
  return rule === 'hosting.other' && BUILT_PROGRAM.test(program.text);
}

function takesNoData(command: Command, scene: Scene): boolean {
  const { name, words, env } = command;
  const isCompose = name.endsWith('compose') || words.some(({ text }) => text === 'compose');
  const { operands, values, value } = readOptions(words, isCompose ? '-f --file -p --project-name' : '');
  const texts = operands.map(({ text }) => text);
  if (!isCompose) {
    const names = texts.slice(texts.findIndex((text) => /^(?:rm|remove)$/.test(text)) + 1);
    return names.length > 0 && names.length < texts.length && names.every(isRebuilt);
  }
  const project = value('-p --project-name')?.text ?? env.COMPOSE_PROJECT_NAME;
  const given = values('-f --file').map(({ text }) => text);
  const isForTests = (text: string) => SCRATCH_NAME.test(text) || /(?:^|[\W_])ci(?:[\W_]|$)/.test(text);
  if (project ? isForTests(project) : given.length > 0 && given.every(isForTests)) return true;
  // Without `-v`, a volume that has no name is left behind too, and nothing mounts it again. `rm` takes no others.
  return texts.includes('rm') || composeVolumes(command, scene)?.every(isRebuilt) === true;
}

/** The files of the project that a compose command works on, if they can be read. */
export function composeTexts({ words, cwd, env }: Command, host: Scene['host']): string[] | undefined {
  if (env.COMPOSE_FILE ?? host.env.COMPOSE_FILE) return undefined;
  const given = readOptions(words, '-f --file')
    .values('-f --file')
    .map(({ text }) => text);
  const files = given.length > 0 ? given : COMPOSE_FILES.flatMap((file) => [file, file.replace('.', '.override.')]);
  const found = files.flatMap((file) => smallText(absolutePath(host, cwd, file) ?? '') ?? []);
  return found.length >= Math.max(1, given.length) ? found : undefined;
}

/** Its named volumes. */
export function composeVolumes(command: Command, { host }: Scene): string[] | undefined {
  const lists = composeTexts(command, host)?.map(namedVolumes);
  return lists?.every((list) => list !== undefined) ? lists.flat() : undefined;
}

/** The keys under a compose file's own `volumes`. `undefined` where they may be declared in some other way. */
function namedVolumes(text: string): string[] | undefined {
  if (!/^services:/m.test(text) || /^(?:include:|volumes:[ \t]*[^\s#])/m.test(text)) return undefined;
  const block = /^volumes:.*\r?\n((?:(?:[ \t#].*)?(?:\r?\n|$))*)/m.exec(text)?.[1] ?? '';
  const indent = /^[ \t]+(?=[^\s#])/m.exec(block)?.[0];
  return indent ? (block.match(new RegExp(`(?<=^${indent})[^\\s#:]+`, 'gm')) ?? []) : [];
}

function isInScratchCluster({ words, env }: Command, { host, commands }: Scene): boolean {
  const { value, has, operands } = readOptions(words, KUBE_OPTIONS);
  if (has('--kubeconfig -s --server --cluster --kube-apiserver') || env.KUBECONFIG) return false;
  const [, kind = '', ...names] = operands.map(({ text }) => text);
  const namespaces = /^(?:ns|namespaces?)$/.test(kind) ? names : [value('-n --namespace')?.text ?? ''];
  const isClusterWide =
    has('-A --all-namespaces -f --filename -k') || /pv\b|crd|node|cluster|persistentvolumes?\b/.test(kind);
  if (namespaces.length > 0 && namespaces.every(isForOneRun) && !isClusterWide) return true;
  const named = value('--context --kube-context')?.text;
  if (named) return LOCAL_CLUSTER.test(named);
  const switches = ({ name, args }: Command) =>
    /^kubec?tx$/.test(name) || args.some((arg) => /^(?:use-context|get-credentials|update-kubeconfig)$/.test(arg));
  if (commands.some(switches)) return false;
  const config = smallText(host.env.KUBECONFIG ?? path.join(host.home, '.kube', 'config')) ?? '';
  return LOCAL_CLUSTER.test(/^current-context: *["']?([^\s"']+)/m.exec(config)?.[1] ?? '');
}
