import type { Host } from '../../base/host.ts';
import { displayFromHome } from '../../base/paths.ts';
import { readLog } from '../../hooks/log/log.ts';
import type { LoggedEvent } from '../../hooks/log/record.ts';
import { decisionOf, hookEntry, kindOf, subjectOf } from '../hook-entries.ts';
import { empty, projectName, type Tab } from '../tab.ts';
import type { Detail, Entry } from '../view.ts';
import { clock, folded, given, matches, oneLine } from '../words.ts';

/** A search looks through this many of the latest events. */
const SEARCHED = 5000;

export default {
  filters: ['all', 'notable'],
  page({ host, project, query, recent }) {
    const { search, rows } = query;
    const notable = query.filter === 'notable';
    const latest = (limit: number) => readLog(host, { project, notable, limit }).reverse();
    const events = search
      ? recent('hooks', [project, notable], () => latest(SEARCHED)).filter((event) =>
          matches(
            search,
            subjectOf(event),
            kindOf(event),
            event.harness,
            decisionOf(event).text,
            ...event.hooks.map(({ said, id }) => said && id),
          ),
        )
      : latest(rows + 1);
    // The event that is being read stays, though newer ones push it off the list.
    const id = Number(query.selected);
    const shown = (Number.isSafeInteger(id) && readLog(host, { afterId: id - 1, limit: 1 })[0]) || events[0];
    return {
      rows: events.slice(0, rows).map((event) => ({
        id: String(event.id),
        status: decisionOf(event),
        title: oneLine(given(kindOf(event), subjectOf(event)).join(': ')),
        notes: [project ? '' : projectName(event.project), event.harness, `${event.ms.toFixed(1)} ms`, clock(event.at)],
      })),
      hasMore: events.length > rows,
      empty: notable
        ? empty('No hook has had anything to say', 'Refusals, warnings and faults will show here.')
        : empty(
            'No hook events yet',
            'Once hooks are set up, every prompt and tool call shows here with what each hook decided.',
            'tack setup',
          ),
      detail: shown && detailOf(host, shown, query.whole),
    };
  },
} satisfies Tab;

function detailOf(host: Host, event: LoggedEvent, whole: boolean): Detail {
  const { harness, at, ms, cwd, agentType, output, outcome, hooks, audit = [] } = event;
  const subject = subjectOf(event);
  const spokeFirst = hooks.toSorted((a, b) => Number(Boolean(b.said)) - Number(Boolean(a.said)));
  return {
    id: String(event.id),
    title: kindOf(event),
    status: decisionOf(event),
    facts: given(
      harness,
      agentType,
      `${new Date(at).toDateString()} ${clock(at)}`,
      `${ms.toFixed(1)} ms`,
      displayFromHome(host, cwd),
    ),
    blocks: given<Entry>(
      subject && { kind: 'entry', label: event.tool ?? 'text', text: subject, look: 'code' },
      output && { kind: 'entry', label: outcome ?? 'output', text: folded(output, whole), look: 'aside' },
      ...spokeFirst.map(hookEntry),
      ...audit.map(({ kind, detail }): Entry => ({ kind: 'entry', label: kind, tone: 'warn', text: detail })),
      hooks.length === 0 && { kind: 'entry', label: 'pass', tone: 'muted', text: 'No hook runs at this event.' },
    ),
  };
}
