import type { Host } from '../../base/host.ts';
import { dataPath } from '../../base/paths.ts';
import { findProject } from '../../base/project.ts';
import { loadCatalog } from '../../catalog/catalog.ts';
import { findDriver } from '../../harness/driver.ts';
import type { McpServer } from '../../harness/layout.ts';
import type { RunOptions } from '../../runs/model.ts';
import { planRun, type RunPlan } from '../../runs/start.ts';
import type { Job } from '../model.ts';
import { accessOf, checkEnforceable, Refusal, refuse } from './consent.ts';

/** The catalog's Playwright server, or the user's own item of that name. It has no window, since nobody is watching. */
function browserServer(host: Host): McpServer {
  const item = loadCatalog(host, 'user').items.findLast(({ kind, name }) => kind === 'mcp' && name === 'playwright');
  if (item?.kind !== 'mcp' || item.withheld)
    throw new Refusal('The catalog has no usable MCP server named playwright.');
  const { server } = item;
  if (!('command' in server)) return server;
  const settings = Object.keys(host.env).filter((name) => name.startsWith('PLAYWRIGHT_'));
  // Its snapshots would otherwise go into the worktree, and count as the agent's work.
  const own = ['--headless', '--output-dir', dataPath(host, 'queue/browser')];
  return { ...server, args: [...server.args, ...own], env: [...server.env, ...settings] };
}

async function withDesktop(host: Host, job: Job, { run, spec }: RunPlan): Promise<RunPlan> {
  const { DESKTOP_VARIABLES, desktopOf } = await import('../../harness/desktop.ts');
  const { obstacle, tools = [] } = desktopOf(run.harness);
  const reason = obstacle(host);
  if (reason) {
    const hint = 'Choose another --harness or, for web pages, use --allow network,browser.';
    throw refuse(`the desktop control of ${run.harness} cannot be used, since ${reason}`, hint);
  }
  const access = { ...spec.access, tools: [...(spec.access.tools ?? []), ...tools] };
  return { run, spec: { ...spec, access, scrubEnv: { keep: [...job.env, ...DESKTOP_VARIABLES] } } };
}

/** The run that a job would be in the host's folder. It throws where that could not be held to what the job declares. */
export async function planJob(host: Host, job: Job, more: Partial<RunOptions> = {}): Promise<RunPlan> {
  checkEnforceable(job, job.harness ? findDriver(job.harness) : undefined);
  const plan = await planRun(host, {
    ...{ task: job.text, harness: job.harness, model: job.model, access: accessOf(job), onRequest: 'deny' },
    scrubEnv: { keep: job.env },
    limits: { timeoutMs: job.timeoutMs, tokens: job.maxTokens, costUsd: job.maxCostUsd },
    mcpServers: job.allow.includes('browser') ? { playwright: browserServer(host) } : undefined,
    workspace: findProject(host).repository ? undefined : 'here',
    ...more,
  });
  return job.allow.includes('desktop') ? withDesktop(host, job, plan) : plan;
}
