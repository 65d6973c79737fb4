import type { Host } from '../../base/host.ts';
import { shorten } from '../../base/words.ts';
import type { Task } from '../../queue/model.ts';
import { titleOf } from '../../queue/tasks.ts';
import { type HistoryEntry, nounOf, type Route, type Schedule, type Trigger } from '../../queue/triggers/model.ts';
import { formatLocalTime, formatTime, isOneTime, nextTimes } from '../../queue/triggers/times.ts';
import { bold, dim, table } from '../style.ts';
import { type Fact, facts, jobFacts, noteOf, runColumns, shownJob, stateText } from './text.ts';

const PREVIEWED = 5;

const upcoming = (schedule: Schedule, now: number) => nextTimes(schedule, now, PREVIEWED);

/** A trigger as it is printed, in JSON too: without its secrets. */
export function shownTrigger(trigger: Trigger, now: number) {
  const job = shownJob(trigger.job);
  if (trigger.kind === 'route') return { ...trigger, job, secret: undefined };
  return { ...trigger, job, upcoming: upcoming(trigger, now).map((time) => new Date(time).toISOString()) };
}

function scheduleFacts(schedule: Schedule, now: number): Fact[] {
  const times = upcoming(schedule, now).map((time) => formatTime(time, schedule.timezone));
  return [
    ['When', `${schedule.when} (${schedule.timezone})`],
    ['Next', times.join('\n')],
    ['If missed', schedule.missed === 'once' ? 'it runs once, when the daemon is back' : 'it is skipped'],
    ['Overlap', !isOneTime(schedule) && (schedule.overlap ? 'allowed' : 'skipped while the last task is unfinished')],
  ];
}

function routeFacts({ name, auth, events, match, authors, forks }: Route): Fact[] {
  const conditions = Object.entries(match).map(([field, value]) => `${field} = ${value}`);
  return [
    ['Takes', `POST /routes/${name}, with ${auth === 'github' ? "GitHub's signature" : 'a bearer token'}`],
    ['Events', events.join(', ') || 'any'],
    ['Only if', conditions.join('\n')],
    ['Authors', authors.join(', ') || "only the token's holder"],
    ['Forks', forks ? 'allowed' : 'never'],
  ];
}

export function triggerText(host: Host, trigger: Trigger): string {
  const { kind, name, state, job, maxPerDay } = trigger;
  const own = trigger.kind === 'cron' ? scheduleFacts(trigger, host.now()) : routeFacts(trigger);
  const cap = job.eachPull?.maxPerDay ?? maxPerDay;
  const noun = nounOf(kind).replace(/^./, (letter) => letter.toUpperCase());
  const rows: Fact[] = [...own, ...jobFacts(host, job), ['Cap', cap > 0 && `${cap} tasks in 24 hours`]];
  return `${bold(`${noun} ${name}`)} ${stateText(state)}\n${facts(rows)}`;
}

export function triggerTable(triggers: Trigger[]): string {
  const own = (trigger: Trigger) =>
    trigger.kind === 'cron'
      ? [trigger.when, trigger.next ? formatLocalTime(trigger.next) : '']
      : [trigger.auth, trigger.events.join(', ') || 'any'];
  const heads = triggers[0]?.kind === 'cron' ? ['WHEN', 'NEXT'] : ['AUTH', 'EVENTS'];
  return table([
    ['NAME', 'STATE', ...heads, 'JOB'].map(bold),
    ...triggers.map((each) => [each.name, stateText(each.state), ...own(each), shorten(titleOf(each.job.text), 45)]),
  ]);
}

export function historyTable(trigger: Trigger, entries: HistoryEntry[], tasks: Map<number, Task>): string {
  const timezone = trigger.kind === 'cron' ? trigger.timezone : undefined;
  const runs = runColumns([...tasks.values()]);
  const rows = entries.map(({ at, tick, task: id, note }) => {
    const task = tasks.get(id ?? 0);
    const remarks = [note, task && noteOf(task)].filter(Boolean).join(' ');
    return [
      formatTime(tick ?? at, timezone),
      String(id ?? ''),
      task ? stateText(task.state) : '',
      ...runs.of(task),
      dim(remarks),
    ];
  });
  return table([['TIME', 'TASK', 'STATE', ...runs.heads, 'NOTE'].map(bold), ...rows]);
}
