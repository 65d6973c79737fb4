import type { Host } from '../base/host.ts';
import { dataPath } from '../base/paths.ts';
import { count } from '../base/words.ts';
import type { Service } from '../daemon/contract.ts';
import { execute } from './database.ts';
import { LIVE_STATES, type RunOptions } from './model.ts';
import { endProcesses } from './processes.ts';
import { listRuns, setState } from './store.ts';
import { measureWork } from './work.ts';

async function recover(host: Host): Promise<void> {
  const left = listRuns(host, { states: LIVE_STATES });
  await Promise.all(
    left.map(async (run) => {
      await endProcesses(run, run.processes ?? []);
      execute(host, 'DELETE FROM requests WHERE run = ?', run.id);
      const reason = `The daemon died while it was ${run.state}.`;
      const work =
        run.worktree && run.state !== 'queued' ? await measureWork(host, run).catch(() => undefined) : run.work;
      setState(host, run.id, 'interrupted', reason, { endedAt: host.now(), processes: undefined, work });
    }),
  );
}

export default {
  recover,
  async start(context) {
    const { Scheduler } = await import('./scheduler.ts');
    const scheduler = new Scheduler(context);
    return {
      methods: {
        start: scheduler.start.bind(scheduler),
        resume: scheduler.resume.bind(scheduler),
        send: scheduler.send.bind(scheduler),
        answer: scheduler.answer.bind(scheduler),
        stop: ({ id, reason, pause }: { id: string; reason?: string; pause?: boolean }) =>
          scheduler.stop(id, { state: pause ? 'paused' : 'stopped', reason }),
        async delegate({ parent, ...options }: RunOptions & { parent: string }) {
          const { planChild } = await import('./team.ts');
          const { env, run, spec } = scheduler.supervisorOf(parent);
          const host = { ...context.host, cwd: spec.origin, env: { ...env, TACK_HOME: dataPath(context.host) } };
          return scheduler.start({ ...(await planChild(host, run, options)), env });
        },
      },
      isBusy: () => scheduler.liveRuns > 0,
      underWay: () => scheduler.liveRuns,
      describe: () => `${count(scheduler.liveRuns, 'live run')}.`,
      stop: () => scheduler.stopAll({ state: 'interrupted', reason: 'The daemon was stopped.' }),
    };
  },
} satisfies Service;
