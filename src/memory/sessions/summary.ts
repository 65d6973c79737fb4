import path from 'node:path';
import { findRepository } from '../../base/git.ts';
import type { Host } from '../../base/host.ts';
import { isInside, toPosix } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { oneLine } from '../../base/words.ts';
import type { Outcome } from '../../harness/events.ts';
import type { Todo } from '../../harness/todos.ts';
import type { LoggedEvent } from '../../hooks/log/record.ts';
import { absolutePath, analyzeShell, type Command, fileEffects } from '../../safety/shell/index.ts';

/** What one conversation did in one project. Lists hold the latest entries, oldest first. */
export interface Session {
  /** The harness's own id for the conversation. */
  id: string;
  harness: string;
  /** `Project.mainRoot`. */
  project: string;
  branch?: string;
  startedAt: number;
  updatedAt: number;
  /** The first request is always kept, since it usually says what the work is. */
  requests: string[];
  requestCount: number;
  files: string[];
  /** Each distinct command, with how it last ended. */
  commands: { command: string; outcome: Outcome; failedEarlier: boolean }[];
  todos: Todo[];
  lastMessage?: string;
  toolCalls: number;
  /** False while the agent is at work, and for good after a crash. */
  finished: boolean;
  /** The last event of the log that is counted in. */
  lastEvent: number;
}

export const isSession = is.record<Session>({
  id: is.string,
  harness: is.string,
  project: is.string,
  branch: is.optionalString,
  startedAt: is.number,
  updatedAt: is.number,
  requests: is.strings,
  requestCount: is.number,
  files: is.strings,
  commands: is.list(is.record({ command: is.string, outcome: is.word<Outcome>(), failedEarlier: is.boolean })),
  todos: is.list(is.record<Todo>({ text: is.string, done: is.boolean })),
  lastMessage: is.optionalString,
  toolCalls: is.number,
  finished: is.boolean,
  lastEvent: is.number,
});

const KEPT = { requests: 12, files: 200, commands: 40, requestChars: 400, commandChars: 200, messageChars: 800 };
/** Programs that only look around. Their failures are answers, not open work. */
const LOOKS = new Set(
  `[ awk basename cat cd cut date df diff dirname du echo false fd file find get-childitem get-content grep head jq less ls
  nl printf ps pwd readlink realpath rg sed select-string sleep sort stat tail tee test tr tree true type uname uniq wc which
  whoami`.split(/\s+/),
);
const GIT_LOOKS = /^(?:status|diff|log|show|blame|branch|grep|ls-files|rev-parse|remote)$/;

export function newSession(key: Pick<Session, 'id' | 'harness' | 'project'>, now: number): Session {
  const counts = { requestCount: 0, toolCalls: 0, lastEvent: 0, finished: false };
  return { ...key, startedAt: now, updatedAt: 0, requests: [], files: [], commands: [], todos: [], ...counts };
}

/** Adds logged events to a summary, in place. */
export function foldEvents(host: Host, session: Session, events: LoggedEvent[]): void {
  for (const event of events) {
    session.lastEvent = event.id;
    if (event.kind === 'prompt' && !event.agent) addRequest(session, event.text ?? '');
    else if (event.kind === 'after-tool') addCall(host, session, event);
    else if (event.kind === 'stop' && !event.agent) {
      session.finished = event.decision !== 'deny';
      if (event.text) session.lastMessage = oneLine(event.text, KEPT.messageChars);
    } else continue;
    session.startedAt = Math.min(session.startedAt, event.at);
    session.updatedAt = Math.max(session.updatedAt, event.at);
    session.branch = event.branch;
  }
}

function addRequest(session: Session, prompt: string): void {
  session.finished = false;
  session.lastMessage = undefined;
  if (prompt.trim() === '') return;
  session.requestCount++;
  session.requests.push(oneLine(prompt, KEPT.requestChars));
  if (session.requests.length > KEPT.requests) session.requests.splice(1, 1);
}

function addCall(host: Host, session: Session, event: LoggedEvent): void {
  const { tool, text = '', cwd, outcome = 'unknown' } = event;
  session.toolCalls++;
  if (tool === 'edit' && outcome !== 'failure') addFiles(session, cwd, event.paths ?? []);
  if (tool === 'plan' && !event.agent) {
    const steps = [...text.matchAll(/^- \[(.)\] (.+)/gm)];
    session.todos = steps.map(([, mark, step = '']) => ({ text: step, done: mark === 'x' }));
  }
  if (tool !== 'shell') return;
  const { commands } = analyzeShell(text, { ...host, cwd });
  if (outcome !== 'failure')
    addFiles(
      session,
      cwd,
      commands.flatMap((command) => filesWrittenBy(host, command)),
    );
  if (commands.every(({ name, args }) => !name || LOOKS.has(name) || (name === 'git' && GIT_LOOKS.test(args[0] ?? ''))))
    return;

  const command = oneLine(text, KEPT.commandChars);
  const earlier = session.commands.find((known) => known.command === command);
  const failedEarlier = earlier !== undefined && (earlier.failedEarlier || earlier.outcome === 'failure');
  const others = session.commands.filter((known) => known !== earlier);
  session.commands = [...others, { command, outcome, failedEarlier }].slice(-KEPT.commands);
}

function filesWrittenBy(host: Host, command: Command): string[] {
  const { cwd, remote } = command;
  return fileEffects(command)
    .filter(({ action, target, recursive }) => action !== 'read' && action !== 'mode' && target.resolved && !recursive)
    .flatMap(({ target }) => (remote ? [] : (absolutePath(host, cwd, target.text) ?? [])));
}

/** Files are named from the top of their working tree, so that they mean the same in another. */
function addFiles(session: Session, cwd: string, files: string[]): void {
  if (files.length === 0) return;
  const root = findRepository(cwd)?.root ?? session.project;
  const names = files.filter((file) => isInside(root, file)).map((file) => toPosix(path.relative(root, file)) || '.');
  session.files = [...new Set([...session.files.filter((name) => !names.includes(name)), ...names])].slice(-KEPT.files);
}

/** 2 for real work, 1 for a question worth remembering, 0 for the likes of "say ok". */
export function worthOf({ files, commands, todos, requests, requestCount, toolCalls }: Session): 0 | 1 | 2 {
  if (files.length + commands.length + todos.length > 0 || toolCalls >= 5) return 2;
  // A Chinese character says about as much as three letters, which its three bytes allow for.
  const asked = Buffer.byteLength(requests.join(' '));
  return asked < 30 ? 0 : requestCount >= 3 ? 2 : 1;
}
