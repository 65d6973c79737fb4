// The programs that share Docker's command line. Lists have `|` between names, as the tables of rules and wrappers do.
import { readOptions } from './options.ts';
import type { Command } from './types.ts';

export const DOCKER = 'docker|podman|nerdctl|finch';
/** These stand for `docker compose`. */
export const COMPOSE_PROGRAMS = 'docker-compose|podman-compose';
/** Options that take a value and come before the subcommand. */
export const ENGINE_OPTIONS = '-c --context --config -H --host -l --log-level --connection --url -n --namespace';
const ENGINES = new Set(DOCKER.split('|'));
const COMPOSERS = new Set(COMPOSE_PROGRAMS.split('|'));
const ENGINE_HERE = /^(?:unix:|npipe:|(?:default|desktop-linux|rootless|colima|orbstack|rancher-desktop)$)/;

export const isEngine = (name: string) => ENGINES.has(name);
export const isComposeProgram = (name: string) => COMPOSERS.has(name);
export const runsContainers = (name: string) => isEngine(name) || isComposeProgram(name);

/** Whether a container command is sent to an engine that may be on another machine. */
export function usesOtherEngine({ name, words, env }: Command, outside: Command['env']): boolean {
  if (!runsContainers(name)) return false;
  const { DOCKER_HOST, CONTAINER_HOST, DOCKER_CONTEXT, CONTAINER_CONNECTION } = { ...outside, ...env };
  const options = readOptions(words, `${ENGINE_OPTIONS} -f --file -p --project-name`, 1);
  const named = options.values('-c --context -H --host --connection --url').map(({ text }) => text);
  const engines = [...named, DOCKER_HOST, CONTAINER_HOST, DOCKER_CONTEXT, CONTAINER_CONNECTION];
  return options.has('-r --remote') || engines.some((engine) => engine && !ENGINE_HERE.test(engine));
}
