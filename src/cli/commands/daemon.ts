import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { count } from '../../base/words.ts';
import type { DaemonStatus } from '../../daemon/contract.ts';
import { tackCommand, terminalOf } from '../command.ts';
import type { Terminal } from '../terminal.ts';

async function report(terminal: Terminal, status: DaemonStatus | undefined): Promise<void> {
  const { otherBuild } = await import('../../daemon/client.ts');
  const notice = status && otherBuild(status);
  terminal.result({ running: status !== undefined, ...status }, () => {
    if (!status)
      return 'The daemon is not running. `tack run` starts it when needed, and `tack daemon start` for good.';
    const minutes = Math.round((terminal.host.now() - status.startedAt) / 60_000);
    return [
      `The daemon is running: process ${status.pid}, tackroom ${status.version}, for ${minutes} min.`,
      ...Object.values(status.services).flatMap(({ description }) => description ?? []),
      ...(status.onDemand ? ['It exits when it has no work, schedule or route to look after.'] : []),
      ...(notice ? [notice] : []),
    ].join('\n');
  });
}

const serve = tackCommand('serve', { summary: 'Run it in the foreground (the default)', example: 'tack daemon' })
  .option('--on-demand', 'exit when idle')
  .option('--supervised', 'exit with 75 after an upgrade, for a service manager to start it again')
  .action(async ({ onDemand = false, supervised = false }, command) => {
    const terminal = terminalOf(command);
    const { serve } = await import('../../daemon/serve.ts');
    const { startSuccessor } = await import('../../daemon/client.ts');
    const log = (message: string) => terminal.print(`${new Date(terminal.host.now()).toISOString()} ${message}`);
    const successor = await serve(terminal.host, { onDemand, supervised, log });
    if (successor && !supervised) await startSuccessor(terminal.host, successor);
    else if (successor && !successor.hasMoved) process.exitCode = 75;
    // A service's last timer or socket must not keep a daemon that has given up its lock.
    setTimeout(() => process.exit(), 100).unref();
  });

const start = tackCommand('start', {
  summary: 'Start it in the background, to stay until it is stopped',
  example: 'tack daemon start',
  changes: true,
}).action(async (_options, command) => {
  const terminal = terminalOf(command);
  if (terminal.dryRun)
    return terminal.result({ started: false }, () => 'Would start the daemon, unless it is running.');
  const { startDaemon } = await import('../../daemon/client.ts');
  await report(terminal, await startDaemon(terminal.host));
});

const status = tackCommand('status', { summary: 'Say whether it is running', example: 'tack daemon status' }).action(
  async (_options, command) => {
    const terminal = terminalOf(command);
    const { daemonStatus } = await import('../../daemon/client.ts');
    await report(terminal, await daemonStatus(terminal.host));
  },
);

const stop = tackCommand('stop', {
  summary: 'Stop it and its agents. Their work is kept, and they can be resumed',
  example: 'tack daemon stop',
  changes: true,
}).action(async (_options, command) => {
  const terminal = terminalOf(command);
  const { daemonStatus, stopDaemon } = await import('../../daemon/client.ts');
  const before = await daemonStatus(terminal.host);
  const pid = terminal.dryRun ? before?.pid : await stopDaemon(terminal.host);
  const [runs = 0, tasks = 0] = [before?.services.runs?.underWay, before?.services.queue?.underWay];
  terminal.result({ stopped: pid !== undefined && !terminal.dryRun, pid }, () =>
    [
      pid ? `${terminal.dryRun ? 'Would stop' : 'Stopped'} the daemon, process ${pid}.` : 'The daemon was not running.',
      ...(runs > 0 ? [`That interrupts ${count(runs, 'run')}. \`tack runs resume --all\` continues your own.`] : []),
      ...(tasks > 0 ? [`The next daemon takes up its ${count(tasks, 'task')} again: \`tack daemon start\`.`] : []),
    ].join('\n'),
  );
});

const recover = tackCommand('recover', {
  summary: 'End the agents of a daemon that was killed. Its watchdog runs this',
  example: 'tack daemon recover',
}).action(async (_options, command) => {
  const { recoverIfDead } = await import('../../daemon/services.ts');
  await recoverIfDead(terminalOf(command).host);
});

const daemon = tackCommand('daemon', {
  group: 'Control plane',
  summary: 'Run, start or stop the process that looks after agents',
  example: 'tack daemon status',
})
  .addCommand(serve, { isDefault: true })
  .addCommand(start)
  .addCommand(status)
  .addCommand(stop)
  .addCommand(recover, { hidden: true });

// A feature adds subcommands by default-exporting a list of them from `src/cli/<feature>/daemon-commands.ts`.
const added = import.meta.glob<CommandUnknownOpts[]>('../*/daemon-commands.ts', { import: 'default', eager: true });
for (const command of Object.values(added).flat()) daemon.addCommand(command);

export default daemon;
