import type { Host } from '../base/host.ts';
import { findProject } from '../base/project.ts';
import { idOf, listRefusals } from '../hooks/approval/refusals.ts';
import { getRun, pendingRequests } from '../runs/store.ts';
import type { Action } from './view.ts';
import { given } from './words.ts';

/** A call that cannot go ahead without a person: a run's request, or a call that a guard refused. */
export interface Waiting {
  id: string;
  kind: 'request' | 'refusal';
  at: number;
  /** The whole call. */
  call: string;
  cwd: string;
  run?: { id: string; title: string; harness: string };
  reasons: string[];
  actions: Action[];
}

export function requestsOf(host: Host, run?: string): Waiting[] {
  return pendingRequests(host, run).map((request) => {
    const { id, title, harness, cwd } = getRun(host, request.run);
    const call = given(
      request.text,
      ...(request.paths ?? []).filter((file) => file !== request.text),
      request.detail,
    ).join('\n');
    const about = { target: `request:${id}:${request.id}`, subject: call || request.name };
    return {
      ...{ id: about.target, kind: 'request', at: request.at, call: about.subject, cwd, run: { id, title, harness } },
      reasons: given(request.reason),
      actions: given<Action>(
        { ...about, name: 'allow', label: 'Allow', question: `Allow run ${id} this ${request.name} call, once?` },
        { ...about, name: 'deny', label: 'Deny', question: `Deny run ${id} this ${request.name} call?` },
        request.tool === 'shell' && {
          ...about,
          name: 'always',
          label: 'Always',
          question: `Allow run ${id} this very command, until the run ends?`,
        },
      ),
    };
  });
}

/** Every run's requests, since a run in another project waits just the same; then this project's refusals. */
export function listWaiting(host: Host, project: string | undefined): Waiting[] {
  const refusals = listRefusals(host)
    .filter(({ cwd }) => project === undefined || findProject({ ...host, cwd }).mainRoot === project)
    .map(({ hash, call, cwd, at, harms }): Waiting => {
      const target = `refusal:${idOf(hash)}:${hash}`;
      const question = `Allow this once, in ${cwd}?`;
      return {
        ...{ id: target, kind: 'refusal', at, call, cwd, reasons: Object.values(harms) },
        actions: [{ name: 'allow', target, label: 'Allow once', question, subject: call }],
      };
    });
  return [...requestsOf(host), ...refusals];
}
