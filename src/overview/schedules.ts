import type { Host } from '../base/host.ts';
import { dollars } from '../base/words.ts';
import type { queueOverview } from '../queue/overview.ts';
import { empty } from './tab.ts';
import type { Detail, Entry, Row, Status } from './view.ts';
import { duration, given, oneLine, statusOf } from './words.ts';

type Queue = NonNullable<Awaited<ReturnType<typeof queueOverview>>>;
export type Schedule = Queue['schedules'][number];

export const idOfSchedule = ({ name }: Schedule) => `schedule:${name}`;

const status = ({ state }: Schedule): Status =>
  state === 'active' ? { text: 'schedule', tone: 'accent' } : statusOf(state);

const nextTime = (host: Host, { state, nextAt }: Schedule) =>
  state === 'active' && nextAt ? (nextAt > host.now() ? `in ${duration(nextAt - host.now())}` : 'due') : '';

export const scheduleRow = (host: Host, schedule: Schedule): Row => ({
  id: idOfSchedule(schedule),
  status: status(schedule),
  title: oneLine(schedule.title),
  notes: ['', '', schedule.when, nextTime(host, schedule)],
});

/** `obstacle` is what keeps every schedule from firing. */
export function scheduleDetail(host: Host, schedule: Schedule, obstacle: string | undefined): Detail {
  const { name, state, when, timezone, last } = schedule;
  const next = nextTime(host, schedule);
  const problem = state === 'pending' ? `It waits for \`tack cron approve ${name}\`.` : state === 'active' && obstacle;
  return {
    ...{ id: idOfSchedule(schedule), title: oneLine(schedule.title), status: status(schedule) },
    facts: given(name, `${when} (${timezone})`, next && `next ${next}`),
    alert: problem ? { text: problem, tone: 'warn' } : undefined,
    blocks: last
      ? given<Entry>(
          {
            kind: 'entry',
            label: last.state,
            tone: statusOf(last.state).tone,
            text: `Its last task, #${last.id}, ${duration(host.now() - last.createdAt)} ago, cost ${dollars(last.costUsd)}`,
          },
          last.reason && { kind: 'entry', label: 'why', tone: 'warn', text: last.reason },
          last.result && last.result !== last.reason && { kind: 'entry', label: 'result', text: last.result },
        )
      : [empty('It has not run yet', 'Its last result shows here.', `tack cron run ${name}`)],
  };
}
