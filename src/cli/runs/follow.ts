import { answerRequest, followRuns, waitForRun } from '../../runs/control.ts';
import { isLive, type PendingRequest, type Run } from '../../runs/model.ts';
import { getRun, pendingRequests } from '../../runs/store.ts';
import { bold } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { howToAnswer, nextSteps, outcomeText, requestText } from './text.ts';
import { transcript } from './transcript.ts';

const START_MS = 10_000;
const QUIET_MS = 400;

/** Shows a request in full and asks the person at the terminal. */
export async function askAbout(terminal: Terminal, request: PendingRequest, always = false): Promise<boolean> {
  terminal.print(requestText(request));
  return terminal.approve(always ? 'Permit this command until the run ends?' : 'Permit this once?');
}

/** Prints runs' events until they end. A person at the terminal is asked for each permission. */
export async function follow(terminal: Terminal, ids: string[], { after = 0, verbose = false, outcomes = true } = {}) {
  const { host } = terminal;
  const log = transcript(terminal, { verbose, tagged: ids.length > 1 });
  const leave = () => {
    log.flush();
    terminal.warn(`still running in the background. To end it: tack runs stop ${ids.join(' ')}`);
    process.exit(130);
  };
  process.once('SIGINT', leave);
  const quiet = setTimeout(() => ids.length > 1 && log.flush(), QUIET_MS);
  for await (const event of followRuns(host, ids, { after })) {
    quiet.refresh();
    if (outcomes || event.kind !== 'state' || isLive(event)) log.show(event);
    const request = event.kind === 'request' && pendingRequests(host, event.run).find(({ id }) => id === event.request);
    if (!request) continue;
    if (!terminal.humanPresent) terminal.print(howToAnswer(event.run));
    else {
      const allow = await askAbout(terminal, request);
      await answerRequest(host, request.id, { allow }).catch((error) => terminal.warn(error.message));
    }
  }
  clearTimeout(quiet);
  log.flush();
  process.off('SIGINT', leave);
}

/** Reports on runs that were just started or resumed: once they are under way, or with `wait` once they have ended. */
export async function reportStart(terminal: Terminal, started: Run[], { wait = false, after = 0 } = {}) {
  const { host } = terminal;
  const ids = started.map(({ id }) => id);
  const heading = ({ id, harness, worktree, state, attempts }: Run) =>
    `${state === 'queued' ? 'Queued' : attempts > 1 ? 'Resumed' : 'Started'} run ${bold(id)} with ${harness}${worktree ? ` on ${worktree.branch}` : ''}.`;
  if (wait && !terminal.json) {
    terminal.print(started.map(heading).join('\n'));
    await follow(terminal, ids, { after, outcomes: false });
  } else {
    // Long enough to see a refusal to start, but not a setup command through.
    const patience = {
      signal: AbortSignal.timeout(START_MS),
      until: (run: Run) => run.state !== 'starting' || Boolean(run.reason),
    };
    await Promise.all(ids.map((id) => waitForRun(host, id, wait ? {} : patience)));
  }
  const runs = ids.map((id) => getRun(host, id));
  const text = (run: Run) => (isLive(run) ? `${heading(run)} ${nextSteps(run)}` : outcomeText(run, host.now()));
  const group = runs.length > 1 && runs.every((run) => run.group === runs[0]?.group) ? runs[0]?.group : undefined;
  terminal.result(runs.length === 1 ? (runs[0] as Run) : { group, runs }, () =>
    [...runs.map(text), ...(group ? [`Compare them with \`tack runs compare ${group}\`.`] : [])].join('\n'),
  );
  if (runs.some((run) => !isLive(run) && run.state !== 'succeeded')) terminal.fail();
}
