import { TackError } from '../../base/errors.ts';
import type { Access, Driver } from '../../harness/driver.ts';
import type { Capability, Job } from '../model.ts';

const MEMORY_WRITES = ['tack/memory_save', 'tack/memory_update'];
/** Playwright's tools that only look. The others click, type or run scripts, and so can post. */
const BROWSER_READS = ['navigate', 'navigate_back', 'snapshot', 'take_screenshot', 'find', 'wait_for', 'close'].map(
  (tool) => `playwright/browser_${tool}`,
);

/** A job that cannot be held to what it declares. No retry would change that. */
export class Refusal extends TackError {}

export const refuse = (reason: string, hint: string) => new Refusal(`The job is refused: ${reason}.`, { hint });

/** What the harness is told to permit. Everything else is denied, since nobody is there to ask. */
export function accessOf({ allow, commands }: Job): Access {
  const browser = allow.includes('post') ? ['playwright'] : BROWSER_READS;
  return {
    network: allow.includes('post'),
    web: allow.includes('network'),
    desktop: allow.includes('desktop'),
    commands,
    tools: allow.includes('browser') ? browser : [],
    deniedTools: allow.includes('memory') ? [] : MEMORY_WRITES,
  };
}

/** Throws unless every limit of the job can be enforced. Without a driver, only what holds for all is checked. */
export function checkEnforceable(job: Job, driver?: Driver): void {
  const has = (capability: Capability) => job.allow.includes(capability);
  if (job.shell) {
    checkShell(job);
    return;
  }
  if (has('desktop') && !(has('network') && has('post'))) {
    throw refuse('the apps on a desktop cannot be kept from posting', 'Use --allow network,post,desktop.');
  }
  if (has('jobs')) {
    throw refuse("an agent's sandbox cannot reach the queue", 'Only a --shell job can be allowed to add tasks.');
  }
  for (const capability of ['post', 'browser'] as const) {
    if (has(capability) && !has('network')) {
      throw refuse(`"${capability}" cannot be kept off the network`, `Use --allow network,${capability}.`);
    }
  }
  if (!driver) return;
  const obstacle = driver.cannotEnforce?.(accessOf(job));
  if (obstacle) {
    throw refuse(
      `${driver.name} cannot be held to its capabilities, since ${obstacle}`,
      'Choose another --harness, or declare all that this one can do: --allow network,post,memory.',
    );
  }
}

/** Why a command's sandbox cannot grant just this. */
const NOT_FOR_COMMANDS: Partial<Record<Capability, [reason: string, hint: string]>> = {
  memory: ["a command's sandbox cannot open the memory alone", 'Use --deliver memory, or --no-sandbox.'],
  browser: ['only an agent can be given a browser', 'A command that starts its own needs --allow network,post.'],
  desktop: ["a command's sandbox cannot open the desktop alone", 'Use --no-sandbox.'],
  jobs: ['a command that can write to the queue could leave its sandbox', 'Use --allow jobs --no-sandbox.'],
};

function checkShell(job: Job): void {
  const agentOnly = {
    '--command': job.commands.length > 0,
    '--input': job.inputs.length > 0,
    '--harness': job.harness,
    '--model': job.model,
    '--max-cost': job.maxCostUsd,
    '--max-tokens': job.maxTokens,
  };
  const [flag] = Object.entries(agentOnly).find(([, given]) => given) ?? [];
  if (flag) {
    const hint = `Leave ${flag} out, or give the work to an agent.`;
    throw refuse(`a shell command has no harness, so ${flag} cannot be enforced on it`, hint);
  }
  if (!job.sandbox) {
    if (job.allow.every((capability) => capability === 'jobs')) return;
    throw refuse('without a sandbox, --allow cannot be enforced', 'Leave out --allow or --no-sandbox.');
  }
  const obstacle = job.allow.map((capability) => NOT_FOR_COMMANDS[capability]).find(Boolean);
  if (obstacle) throw refuse(...obstacle);
  if (job.allow.includes('network') !== job.allow.includes('post')) {
    throw refuse('a sandbox cannot tell reading the network from posting to it', 'Use --allow network,post.');
  }
}

/** What a job adds gets no variable that the job lacks, and cannot add jobs in turn. */
export function checkMayAdd(parent: Job, child: Job): void {
  if (!parent.allow.includes('jobs')) {
    throw refuse('jobs cannot create jobs', 'The user can permit it by adding the first job with --allow jobs.');
  }
  if (child.allow.includes('jobs')) throw refuse('a job cannot pass on "jobs"', 'Leave it out of --allow.');
  const extra = child.env.find((name) => !parent.env.includes(name));
  if (extra) throw refuse(`the job that adds it was not given ${extra}`, `Add the first job with --env ${extra}.`);
}
