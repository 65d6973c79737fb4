import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../base/files.ts';
import { parsePlainJson } from '../base/json.ts';
import { findProject, type Project } from '../base/project.ts';
import { count } from '../base/words.ts';
import { plainText, textAt } from '../harness/dialect-tools.ts';
import { readLog } from '../hooks/log/log.ts';
import type { NewEvent } from '../hooks/log/record.ts';
import { LEARN_HOOK } from '../learn/hook-ids.ts';
import { learnFromImport } from '../learn/learn.ts';
import { redactForStorage } from '../safety/stored-text.ts';
import { recordsIn } from './json-lines.ts';
import { registeredProjects } from './places.ts';
import { type Move, nothingYet, type Outcome } from './step.ts';

const KINDS: Record<string, 'shell' | 'edit'> = { Bash: 'shell', Edit: 'edit', MultiEdit: 'edit', Write: 'edit' };

/** Lets the detectors read the tool calls that ECC collected, in each project that is still on this machine. */
export async function moveObservations(move: Move): Promise<Outcome> {
  const { host, dryRun, underAgent } = move;
  const outcome = nothingYet();
  let instincts = 0;
  const filesByRoot = new Map<string, string[]>();
  for (const { root, folder } of registeredProjects(host)) {
    const archive = path.join(folder, 'observations.archive');
    const files = [...listFolder(archive).map(({ name }) => path.join(archive, name)), `${folder}/observations.jsonl`];
    const present = files.filter((file) => file.endsWith('.jsonl') && fs.existsSync(file));
    if (present.length > 0) filesByRoot.set(root, [...(filesByRoot.get(root) ?? []), ...present]);
  }
  for (const [root, files] of filesByRoot) {
    // An agent could have written the file, and what is learnt from it would steer later conversations.
    const reason = underAgent
      ? 'Only a person can have these learnt from. Run this in a terminal of your own.'
      : !fs.existsSync(root) && `Its project, ${root}, is gone.`;
    if (reason) {
      outcome.skipped.push({ origin: files.at(-1) as string, reason });
      continue;
    }
    const project = findProject({ ...host, cwd: root });
    // While both tools' hooks ran, our log has the same calls, and says more about them.
    const isLogged = (conversation: string) => readLog(host, { conversation, limit: 1 }).length > 0;
    const events = [...conversationsIn(files, project)].flatMap(([id, own]) => (isLogged(id) ? [] : own));
    const learnt = await learnFromImport(host, project, events, dryRun);
    const calls = (list: NewEvent[]) => list.filter(({ tool }) => tool).length;
    outcome.added += calls(learnt.read);
    outcome.unchanged += calls(events) - calls(learnt.read);
    instincts += learnt.instincts.length;
  }
  if (instincts > 0)
    outcome.notes.push(`The observed calls give ${count(instincts, 'instinct')}; \`tack instincts\` lists them.`);
  return outcome;
}

/** ECC notes a call's start, and its end only if it succeeded. It does not note the folder. */
function conversationsIn(files: string[], { root, mainRoot }: Project): Map<string, NewEvent[]> {
  const conversations = new Map<string, NewEvent[]>();
  const common = { harness: 'ecc', project: mainRoot, cwd: root, hooks: [{ id: LEARN_HOOK, ms: 0 }], ms: 0 };
  for (const record of files.sort().flatMap(recordsIn)) {
    const [tool, at] = [KINDS[String(record.tool)], Date.parse(String(record.timestamp))];
    if (!tool || Number.isNaN(at)) continue;
    const conversation = textAt(record, 'session') ?? 'unknown';
    const events = conversations.get(conversation) ?? [];
    conversations.set(conversation, events);
    if (record.event === 'tool_start') {
      const given = firstText(textAt(record, 'input'), tool === 'shell' ? 'command' : 'file_path') ?? '';
      const subject = tool === 'shell' ? { text: redactForStorage(given) } : { paths: given ? [given] : [] };
      events.push({ ...common, ...subject, at, conversation, kind: 'after-tool', tool, outcome: 'failure' });
    } else if (record.event === 'tool_complete') {
      const started = events.findLast((event) => event.tool === tool && event.outcome === 'failure');
      const text = textAt(record, 'output') ?? '';
      if (started) Object.assign(started, { outcome: 'success', output: plainText(parsePlainJson(text) ?? text) });
    }
  }
  for (const [conversation, events] of conversations) {
    const last = events.at(-1);
    if (last) events.push({ ...common, at: last.at, conversation, kind: 'session-end' });
  }
  return conversations;
}

/** A text value of JSON that ECC may have cut off at 5,000 characters. */
function firstText(json: string | undefined, key: string): string | undefined {
  const quoted = new RegExp(String.raw`"${key}": *("(?:[^"\\]|\\.)*")`).exec(json ?? '')?.[1];
  return quoted && (parsePlainJson(quoted) as string | undefined);
}
