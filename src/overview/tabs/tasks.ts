import { dollars } from '../../base/words.ts';
import { daemonStatus } from '../../daemon/client.ts';
import { queueOverview, taskLog } from '../../queue/overview.ts';
import { idOfSchedule, scheduleDetail, scheduleRow } from '../schedules.ts';
import { chosen, empty, type Tab } from '../tab.ts';
import { duration, given, matches, oneLine, statusOf } from '../words.ts';

const PAUSED = 'The queue is paused.';
const NO_DAEMON = 'No daemon is up, so no schedule fires. Run `tack daemon start`.';

export default {
  async page({ host, query, recent }) {
    const queue = await recent('tasks', query.rows, () => queueOverview(host, { limit: query.rows + 1 }));
    const loaded = queue?.tasks ?? [];
    const tasks = loaded.filter(({ id, title, state, source, worker }) =>
      matches(query.search, `#${id}`, title, state, source, worker),
    );
    const schedules = (queue?.schedules ?? []).filter(({ name, title, state }) =>
      matches(query.search, name, title, state, 'schedule'),
    );
    const isTaskChosen = tasks.some(({ id }) => String(id) === query.selected);
    const schedule = isTaskChosen
      ? undefined
      : (schedules.find((each) => idOfSchedule(each) === query.selected) ?? schedules[0]);
    const task = schedule ? undefined : chosen(tasks, query);
    const hasWorker = () => (queue?.shared ? queue.workers.length > 0 : recent('daemon', '', () => daemonStatus(host)));
    const obstacle = async () => (queue?.paused ? PAUSED : (await hasWorker()) ? undefined : NO_DAEMON);
    const log = task ? await recent('task log', task.id, () => taskLog(host, task.id)) : [];
    const age = (at: number) => `${duration(host.now() - at)} ago`;
    return {
      rows: [
        ...schedules.map((each) => scheduleRow(host, each)),
        ...tasks.slice(0, query.rows).map(({ id, title, state, worker, costUsd, createdAt }) => ({
          id: String(id),
          status: statusOf(state),
          title: oneLine(title),
          notes: [`#${id}`, worker ?? '', costUsd === undefined ? '' : dollars(costUsd), age(createdAt)],
        })),
      ],
      hasMore: loaded.length > query.rows,
      empty: empty(
        'No tasks yet',
        'Schedules and queued work show here, whether you, a schedule or a webhook added it.',
        'tack task --help',
      ),
      detail: schedule
        ? scheduleDetail(host, schedule, await obstacle())
        : task && {
            id: String(task.id),
            title: oneLine(task.title),
            status: statusOf(task.state),
            facts: given(
              `#${task.id}`,
              task.source,
              task.worker && `on ${task.worker}`,
              task.run && `run ${task.run}`,
              task.attempts > 1 && `attempt ${task.attempts}`,
              task.branch,
              `cost ${dollars(task.costUsd)}`,
            ),
            alert: given(
              task.reason && { text: task.reason, tone: statusOf(task.state).tone },
              queue?.paused && { text: PAUSED, tone: 'warn' as const },
            )[0],
            follows: true,
            hasEarlier: log.length > query.entries,
            blocks:
              log.length > 0
                ? [{ kind: 'entry', label: '', text: log.slice(-query.entries).join('\n').trim(), look: 'code' }]
                : [empty('No output yet', 'It shows here once a worker takes the task.')],
          },
    };
  },
} satisfies Tab;
