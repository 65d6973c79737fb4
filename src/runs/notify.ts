import path from 'node:path';
import { errorMessage, TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { escapeMarkup } from '../base/words.ts';
import { showDesktopNotice } from '../hooks/desktop.ts';
import type { RunSettings } from './config.ts';
import type { Run } from './model.ts';
import { addEvent, keepable } from './store.ts';

const POST_MS = 10_000;

/** Posts JSON. An error leaves out the address, which often holds a token. */
export async function post(what: string, url: string, body: object, headers = {}): Promise<void> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(POST_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    const cause = errorMessage((error as Error).cause ?? error).replaceAll(url, 'its address');
    throw new TackError(`The ${what} could not be reached: ${cause}.`, {
      hint: 'Check its address, and that it is up.',
    });
  }
}

/** A delivery that fails is noted in the run's log, and changes nothing else. */
export const noteFailure = (host: Host, run: Run) => (error: unknown) =>
  addEvent(host, run.id, { kind: 'notice', text: errorMessage(error) });

/** Tells the user that a run needs them or has ended. `host` is the agent's, which knows the user's desktop. */
export async function notify(host: Host, { desktop, webhook }: RunSettings, run: Run, event: string, detail = '') {
  const { id, title, harness, project, state, risk, spend } = run;
  const heading = `Run ${id} in ${path.basename(project)}: ${event === 'risk' ? `risk ${risk?.score}` : event}`;
  const message = keepable(detail || title, 500);
  if (desktop) showDesktopNotice(host, heading, message);
  if (!webhook) return;
  // Chat services show `text`, and take angle brackets in it for mentions and links.
  const text = escapeMarkup(`${heading}. ${message}`);
  const about = { id, title, harness, project, state, risk, spend };
  await post('webhook', webhook, { version: 1, event, text, message, run: about }).catch(noteFailure(host, run));
}
