import { ago } from '../../base/time.ts';
import { oneLine } from '../../base/words.ts';
import type { Session } from './summary.ts';

/** How much of each list to show: 1 is what a conversation starts with, and less fits a small budget. */
export interface Detail {
  scale: number;
  /** After compaction the harness has kept its own account of the requests. */
  factsOnly?: boolean;
}

/** A summary as lines. Every borrowed text is on one line, so that none can pass for a heading of ours. */
export function describeSession(session: Session, { scale, factsOnly }: Detail): string[] {
  const { requests, files, commands, todos, lastMessage } = session;
  const quote = (text: string, chars: number) => `"${oneLine(text, Math.max(60, Math.round(chars * scale)))}"`;
  const line = (label: string, items: string[], most: number, total = items.length) => {
    const shown = items.slice(0, Math.ceil(most * scale));
    const more = total > shown.length ? `, and ${total - shown.length} more` : '';
    return shown.length > 0 ? [`- ${label}: ${shown.join(', ')}${more}`] : [];
  };
  const ended = (outcome: string) =>
    commands
      .filter((command) => command.outcome === outcome)
      .map(({ command, failedEarlier }) => {
        const fixed = failedEarlier && outcome === 'success' ? ' (after failing)' : '';
        return `\`${oneLine(command, Math.max(40, 80 * scale))}\`${fixed}`;
      })
      .reverse();
  const latest = Math.ceil(3 * scale) - 1;
  const asked = [...requests.slice(0, 1), ...(latest > 0 ? requests.slice(1).slice(-latest) : [])];
  return [
    ...(factsOnly
      ? []
      : line(
          'Was asked',
          asked.map((request) => quote(request, 160)),
          3,
          session.requestCount,
        )),
    ...line('Changed', files.map((file) => oneLine(file, 120)).reverse(), 8),
    ...line('Failed when last run', ended('failure'), 3),
    ...line('Passed', ended('success'), 3),
    ...line('Ran, result unknown', ended('unknown'), 2),
    ...line(
      'Left open',
      todos.filter(({ done }) => !done).map(({ text }) => quote(text, 100)),
      5,
    ),
    ...(lastMessage && !factsOnly ? [`- Last said: ${quote(lastMessage, 240)}`] : []),
  ];
}

export function sessionHeading({ harness, branch, updatedAt, finished }: Session, now: number): string {
  const state = finished ? 'finished' : 'cut off, or still running';
  return `Earlier conversation (${harness}, ${branch ? `${branch}, ` : ''}${ago(now - updatedAt)}; ${state}):`;
}
