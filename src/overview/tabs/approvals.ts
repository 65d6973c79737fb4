import type { Host } from '../../base/host.ts';
import { displayFromHome } from '../../base/paths.ts';
import { getRun, readEvents } from '../../runs/index.ts';
import { runEntries } from '../run-entries.ts';
import { chosen, empty, type Tab } from '../tab.ts';
import type { Entry } from '../view.ts';
import { listWaiting } from '../waiting.ts';
import { duration, given, matches, oneLine } from '../words.ts';

const STATUS = { request: { text: 'waiting', tone: 'warn' }, refusal: { text: 'refused', tone: 'bad' } } as const;

export default {
  page({ host, project, query }) {
    const all = listWaiting(host, project).filter(({ call, run }) => matches(query.search, call, run?.id, run?.title));
    const shown = chosen(all, query);
    const age = (at: number) => `${duration(host.now() - at)} ago`;
    return {
      rows: all.slice(0, query.rows).map(({ id, kind, call, run, at }) => ({
        id,
        status: STATUS[kind],
        title: oneLine(call),
        notes: [run ? `run ${run.id}` : 'guard', age(at)],
      })),
      hasMore: all.length > query.rows,
      empty: empty(
        'Nothing is waiting for you',
        'When a run asks for permission, or a guard refuses a call, you can answer it here.',
      ),
      detail: shown && {
        id: shown.id,
        title: shown.run ? shown.run.title : 'A guard refused this call',
        status: STATUS[shown.kind],
        facts: given(
          shown.run && `run ${shown.run.id}`,
          shown.run?.harness,
          age(shown.at),
          `in ${displayFromHome(host, shown.cwd)}`,
        ),
        blocks: [
          { kind: 'entry', label: 'call', tone: 'accent', text: shown.call, look: 'code' },
          ...shown.reasons.map((text): Entry => ({ kind: 'entry', label: 'why', tone: 'warn', text })),
          ...(shown.run ? leadUp(host, shown.run.id) : []),
        ],
        actions: shown.actions,
      },
    };
  },
} satisfies Tab;

/** What the agent last said, which is often why it asks. */
function leadUp(host: Host, run: string): Entry[] {
  const said = runEntries(getRun(host, run), readEvents(host, run, { last: 200 }), false).filter(
    ({ label }) => label === 'agent',
  );
  return said.slice(-1);
}
