import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { TACK } from '../support/index.ts';

export const AGENT = { env: { CLAUDECODE: '1' } };

export { job } from './job.ts';

/** The first truthy value that `look` gives. The test's own timeout is the limit. */
export async function until(look, everyMs = 100) {
  let isOver = false;
  onTestFinished(() => {
    isOver = true;
  });
  while (!isOver) {
    const value = await look();
    if (value) return value;
    await sleep(everyMs);
  }
}

/** `box.json` without blocking, for tests that serve requests meanwhile. */
export async function json(box, args: string[]) {
  const { stdout, stderr } = await box.start('node', [TACK, ...args, '--json']).done;
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const ended = (box, id: number) => json(box, ['task', 'show', String(id), '--wait']);

/** A web service on loopback. `answer` gives a body, or `[status, body]`. */
export async function mockService(answer) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: await text(request) };
    requests.push(seen);
    const given = answer(seen, requests.length) ?? '';
    const [status, body] = Array.isArray(given) ? given : [200, given];
    response.writeHead(status, { 'content-type': body.startsWith('<') ? 'text/html' : 'text/plain' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export function pull(number: number, author: string, { from = 'acme/app', sha = 'a1', ...more } = {}) {
  const [head, base] = [{ sha, repo: { full_name: from } }, { repo: { full_name: 'acme/app' } }];
  return { number, title: `Change ${number}`, body: 'Please look.', user: { login: author }, head, base, ...more };
}

export const pullEvent = (pull_request, sender = pull_request.user.login) => ({
  ...{ action: 'opened', pull_request },
  ...{ sender: { login: sender }, repository: { full_name: 'acme/app' } },
});

export async function post(url: string, body: string, headers = {}) {
  const response = await fetch(url, { method: 'POST', body, headers: { connection: 'close', ...headers } });
  return { code: response.status, ...(await response.json()) };
}

/** Sends an event as GitHub does. */
export function webhook(url: string, secret: string, payload, { event = 'pull_request', id = randomUUID() } = {}) {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return post(url, body, { 'x-hub-signature-256': signature, 'x-github-event': event, 'x-github-delivery': id });
}
