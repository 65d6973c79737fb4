import { TackError, UsageError } from '../../base/errors.ts';
import { findProject } from '../../base/project.ts';
import { answerRequest, settleRuns } from '../../runs/control.ts';
import type { PendingRequest } from '../../runs/model.ts';
import { describeCall } from '../../runs/requests.ts';
import { getRun, pendingRequests } from '../../runs/store.ts';
import type { Terminal } from '../terminal.ts';
import { askAbout } from './follow.ts';
import { refuseInsideRun } from './steer.ts';
import { requestText } from './text.ts';

async function firstRequest({ host }: Terminal, id: string): Promise<PendingRequest> {
  await settleRuns(host);
  const run = getRun(host, id);
  const [request] = pendingRequests(host, run.id);
  if (request) return request;
  throw new TackError(`Run ${run.id} is not waiting for permission. Its state is ${run.state}.`, {
    hint: '`tack runs` shows what waits.',
  });
}

function report(terminal: Terminal, request: PendingRequest, allowed: boolean): void {
  terminal.result(
    { id: request.run, request, allowed },
    () => `${allowed ? 'Permitted' : 'Refused'}: ${describeCall(request)}`,
  );
}

/** Without an id, asks in turn about all that waits in this project. */
export async function approve(terminal: Terminal, id: string | undefined, { always = false }) {
  const { host } = terminal;
  await settleRuns(host);
  const project = findProject(host).mainRoot;
  const requests = id
    ? [await firstRequest(terminal, id)]
    : pendingRequests(host).filter(({ run }) => getRun(host, run).project === project);
  if (requests.length === 0)
    throw new TackError('No run of this project is waiting for permission.', {
      hint: '`tack runs --all` shows those of every project.',
    });
  if (always && id && requests[0]?.tool !== 'shell')
    throw new UsageError('Only a command can be permitted again and again.', { hint: 'Leave out --always.' });
  if (terminal.dryRun) return terminal.result({ requests }, () => requests.map(requestText).join('\n'));
  for (const request of requests) {
    const again = always && request.tool === 'shell';
    const allow = await askAbout(terminal, request, again);
    await answerRequest(host, request.id, { allow, always: again });
    report(terminal, request, allow);
  }
}

export async function deny(terminal: Terminal, id: string, words: string[]) {
  const request = await firstRequest(terminal, id);
  if (words.length > 0) refuseInsideRun(terminal, 'speak for the user');
  if (terminal.dryRun) return terminal.result({ requests: [request] }, () => `Would refuse: ${describeCall(request)}`);
  await answerRequest(terminal.host, request.id, { allow: false, message: words.join(' ') || undefined });
  report(terminal, request, false);
}
