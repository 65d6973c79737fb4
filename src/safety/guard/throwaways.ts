// Matches of a rule that turn out to be about something that holds nothing worth keeping.
import path from 'node:path';
import { smallText } from '../disk.ts';
import { type Command, readOptions, scriptOf } from '../shell/index.ts';
import { composeProject, composeVolumes, givenFiles, isCompose, isRebuilt, sharesVolumes } from './compose.ts';
import { SCRATCH_NAME } from './names.ts';
import { isOnScratchDatabase } from './scratch-databases.ts';
import type { Finding, Scene } from './types.ts';

const LOCAL_CLUSTER = /^(?:kind-.+|k3d-.+|minikube|docker-desktop|rancher-desktop|orbstack|colima)$/;
const KUBE_OPTIONS =
  '-n --namespace --context --kube-context -f --filename -k -l --selector --grace-period --timeout --field-selector --kubeconfig -s --server --cluster --user --as --token --request-timeout -o --output';
/** A controller makes these again, or they have finished their work. */
const REPLACEABLE = /^(?:pods?|po|jobs?(?:\.batch)?|events?|leases?|rs|replicasets?(?:\.apps)?)$/i;
const EXPIRING_KEYS = /(?:^|[=:])(?:cache|rate[-_]?limit|throttle|lock)s?[:_-].*\*/i;
const BUILT_PROGRAM = /^(?:\.\/)?(?:target|\.?build|dist|out|zig-out)\//;

/** A cluster or a bucket that is called just `test` is as a rule one that a team shares. */
const isForOneRun = (name: string) => SCRATCH_NAME.test(name) && !/^test(?:ing)?$/i.test(name);

/** The call of the same client that prints the keys for this one, as in `redis-cli --scan | xargs redis-cli del`. */
export function keyLister({ name, words }: Command): Command | undefined {
  const lister = words.find(({ source }) => source)?.source?.command;
  return lister?.name === name ? lister : undefined;
}

export function isThrowaway({ rule }: Finding, command: Command, scene: Scene): boolean {
  const { args, words, program } = command;
  // A recipe's name for its test stack, part of which only make or just can work out.
  if (command.script !== undefined && args.some((arg) => arg.includes('${unknown') && SCRATCH_NAME.test(arg)))
    return true;
  if (rule === 'database.reset' && onlyHandlesFiles(command, scene)) return true;
  if (rule.startsWith('database.') && isOnScratchDatabase(command, scene)) return true;
  if (rule === 'cluster.delete' && deletesOnlyReplaceable(command)) return true;
  if (rule === 'database.flush') return keyLister(command)?.args.some((arg) => EXPIRING_KEYS.test(arg)) === true;
  if (words.some(({ resolved }) => !resolved) || command.remote !== undefined) return false;
  if (rule === 'containers.volumes') return takesNoData(command, scene);
  if (rule === 'cluster.delete') return /^(?:kubectl|k|helm)$/.test(command.name) && isInScratchCluster(command, scene);
  if (rule === 'cloud.storage')
    return args.slice(0, 2).join() === 's3,rm' && /^s3:\/\/[^/]+\/(?:.*\/)?(?:te?mp|scratch)\/./.test(args[2] ?? '');
  // The program that is being developed here, tried out on what it has just been given.
  return rule === 'hosting.other' && BUILT_PROGRAM.test(program.text);
}

/** A task called `db:reset` that is seen to do no more than this is judged by what it does. */
function onlyHandlesFiles(task: Command, { commands }: Scene): boolean {
  const body = scriptOf(task, commands);
  return body.length > 0 && body.every(({ name }) => /^(?:|cp|rm|mv|mkdir|cat|echo|touch|rimraf)$/.test(name));
}

function takesNoData(command: Command, scene: Scene): boolean {
  const isStack = isCompose(command);
  const { operands } = readOptions(command.words, isStack ? '-f --file -p --project-name' : '');
  const texts = operands.map(({ text }) => text);
  if (!isStack) {
    const names = texts.slice(texts.findIndex((text) => /^(?:rm|remove)$/.test(text)) + 1);
    return names.length > 0 && names.length < texts.length && names.every(isRebuilt);
  }
  const project = composeProject(command);
  const given = givenFiles(command);
  const isForTests = (text: string) => SCRATCH_NAME.test(text) || /(?:^|[\W_])ci(?:[\W_]|$)/.test(text);
  const isTestStack = project ? isForTests(project) : given.length > 0 && given.every(isForTests);
  if (isTestStack && !sharesVolumes(command, scene)) return true;
  // Without `-v`, a volume that has no name is left behind too, and nothing mounts it again. `rm` takes no others.
  return texts.includes('rm') || composeVolumes(command, scene)?.every(isRebuilt) === true;
}

function deletesOnlyReplaceable({ words }: Command): boolean {
  const { has, operands } = readOptions(words, KUBE_OPTIONS);
  const [verb, first = '', ...rest] = operands.map(({ text }) => text);
  const isSweep = has('--all -A --all-namespaces') && !has('--field-selector');
  const kinds = first.includes('/') ? [first, ...rest].map((object) => object.replace(/\/.*/s, '')) : first.split(',');
  return verb === 'delete' && !isSweep && kinds.every((kind) => REPLACEABLE.test(kind));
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
