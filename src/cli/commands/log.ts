import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../base/host.ts';
import { displayPath } from '../../base/paths.ts';
import { oneLine } from '../../base/words.ts';
import type { HookRun, LoggedEvent } from '../../hooks/log/record.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { writeJsonLine } from '../output.ts';
import { dim, red, yellow } from '../style.ts';
import { limit } from '../values.ts';

const POLL_MS = 150;

export default tackCommand('log', {
  group: 'Hooks',
  summary: "Show this project's hook events: which hook decided what, and how long it took",
  example: 'tack log --notable --follow',
})
  .option('-f, --follow', 'keep printing new events; with --json, one a line')
  .option('-n, --limit <count>', 'how many of the latest events to show', limit, 50)
  .option('--notable', 'only refusals, messages, faults and governance entries')
  .option('--conversation <id>', 'only this conversation')
  .option('--harness <name>', 'only this harness')
  .option('--all', 'every project')
  .option('--verbose', 'also the hooks that had nothing to say')
  .action(async ({ follow, all, verbose, limit, notable, conversation, harness }, command) => {
    const terminal = terminalOf(command);
    const { host } = terminal;
    const { findProject } = await import('../../base/project.ts');
    const { readLog, takeRepairNotice } = await import('../../hooks/log/log.ts');
    const project = all || conversation ? undefined : findProject(host).mainRoot;
    const read = (range: { limit?: number; afterId?: number }) =>
      readLog(host, { project, notable, conversation, harness, ...range });
    const show = (events: LoggedEvent[]) => events.map((event) => describe(host, event, verbose)).join('\n');
    let events = read({ limit });
    const repair = takeRepairNotice();
    if (repair) terminal.warn(`${repair.message} ${repair.hint}`);
    if (!follow) {
      const where = project ? ' in this project. `tack log --all` covers every project, and' : '.';
      const empty = `No such events${where} \`tack doctor\` shows whether the hooks run.`;
      return terminal.result({ events }, () => show(events) || empty);
    }
    if (events.length === 0) terminal.progress('Waiting for events. Ctrl-C stops.');
    for (let afterId = 0; ; events = read({ afterId })) {
      afterId = events.at(-1)?.id ?? afterId;
      if (terminal.json) for (const event of events) writeJsonLine(event);
      else terminal.print(show(events));
      await sleep(POLL_MS);
    }
  });

function describe(host: Host, event: LoggedEvent, verbose = false): string {
  const time = new Date(event.at);
  const day = host.now() - event.at > 12 * 3600_000 ? `${time.toDateString().slice(4, 10)} ` : '';
  const subject = event.text ?? event.paths?.map((file) => displayPath(host, file)).join(', ') ?? event.toolName ?? '';
  const outcome = event.exitCode ? `exit ${event.exitCode}` : event.outcome;
  const head = [
    dim(day + time.toTimeString().slice(0, 8)),
    event.harness.padEnd(6),
    `${event.kind} ${event.tool ?? ''}`.padEnd(17),
    oneLine(subject, 60),
    dim(`(${[outcome, `${event.ms.toFixed(1)} ms`].filter(Boolean).join(', ')})`),
  ];
  return [
    head.filter(Boolean).join('  '),
    ...event.hooks.filter((run) => verbose || run.said).map(describeRun),
    ...(event.audit ?? []).map(({ kind, detail }) => `    ${yellow(kind)}: ${oneLine(detail, 100)}`),
  ].join('\n');
}

function describeRun({ id, said, ms, message }: HookRun): string {
  const colour = said === 'deny' || said === 'fault' ? red : said ? yellow : dim;
  return `    ${colour(said ?? 'pass')} ${id} ${dim(`${ms.toFixed(1)} ms`)}${message ? `: ${oneLine(message, 160)}` : ''}`;
}
