import { errorMessage } from '../base/errors.ts';
import { count } from '../base/words.ts';
import type { DaemonContext, RunningService, Service } from '../daemon/contract.ts';
import { readEndpoint, writeEndpoint } from './dispatch/endpoint.ts';
import type { Engine } from './engine.ts';
import { databaseUrl, hasLocalQueue, openLocalQueue, openSharedQueue, workerLabels } from './open.ts';
import { repeat } from './repeat.ts';

const LOOK_MS = 2000;

/** Starts once, unless starting fails. */
function lazily<T>(start: () => Promise<T>): () => Promise<T> {
  let started: Promise<T> | undefined;
  return () => {
    started ??= start().catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
}

async function start(context: DaemonContext): Promise<RunningService> {
  const { host, log } = context;
  const url = databaseUrl(host);
  const engines: Engine[] = [];
  const engineOn = (open: () => Engine['queue'] | Promise<Engine['queue']>) =>
    lazily(async () => {
      const queue = await open();
      const engine = await (await import('./engine.ts')).startEngine(context, queue).catch(async (error) => {
        await queue.close();
        throw error;
      });
      engines.push(engine);
      return engine;
    });
  const local = engineOn(() => openLocalQueue(host));
  const main = url ? engineOn(() => openSharedQueue(url, { takes: workerLabels(host).length > 0 })) : local;
  // A user who has never queued anything gets no database, and a shared one that is down is tried until it is up.
  let trouble: string | undefined;
  const opener = repeat(
    async () => {
      if (hasLocalQueue(host)) await local();
      if (url) await main();
      trouble = undefined;
      return LOOK_MS;
    },
    (message) => {
      trouble = message.replace(/^queue:/, 'It cannot start:');
      log(message);
    },
  );

  let endpoint: { url: string; close(): void } | undefined;
  async function listen(): Promise<string | undefined> {
    endpoint?.close();
    endpoint = undefined;
    const wanted = readEndpoint(host);
    if (!wanted) return undefined;
    const { dispatchApp, listen } = await import('./dispatch/listen.ts');
    const app = dispatchApp(async () => (await main()).queue, host.now, log);
    const listening = await listen(app, wanted);
    // A port that the system chose is kept, since senders have been told of it.
    if (listening.port !== wanted.port) writeEndpoint(host, { ...wanted, port: listening.port });
    endpoint = listening;
    log(`Taking events at ${endpoint.url}/routes/<name>.`);
    return endpoint.url;
  }
  await listen().catch((error) => log(errorMessage(error)));
  const underWay = () => engines.reduce((sum, engine) => sum + engine.underWay, 0);

  return {
    methods: {
      wake: async () => (await local()).wake(),
      listen,
      status: () => ({ endpoint: endpoint?.url, shared: Boolean(url) }),
    },
    isBusy: () => endpoint !== undefined || engines.some((engine) => engine.isBusy()),
    underWay,
    describe() {
      const schedules = engines.some((engine) => engine.hasSchedules) && 'it fires schedules';
      const parts = [`${count(underWay(), 'task')} running here`, schedules, endpoint && `events at ${endpoint.url}`];
      const paused = engines.some((engine) => engine.isPaused) ? ' It is paused until `tack daemon resume`.' : '';
      return `Queue: ${parts.filter(Boolean).join('; ')}.${paused}${trouble ? ` ${trouble}` : ''}`;
    },
    async stop() {
      endpoint?.close();
      const stopAll = () => Promise.allSettled(engines.splice(0).map((engine) => engine.stop()));
      // One more may finish opening meanwhile.
      await Promise.all([stopAll(), opener.stop().then(stopAll)]);
    },
  };
}

export default { start } satisfies Service;
